base: common
label: Nanotron
description: Hugging Face's Nanotron
source: >-
  Modelled on huggingface/nanotron.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  fused_norm: true
  overlap_data: true
  fp32_gradients: true
  attention: flash2
offers:
  tensor: true
  sequence: true
  pipeline: true
  context: true
  expert: true
  highest_zero: 1
  highest_zero_with_pipeline: 1
tuning:
  eager:
    launch_time: 20.1 us # time: 20 us x2
    pointwise_traffic: 1.409 # time: 1 x1.25
    loss_traffic_bytes: 61.48 # time: 50 x1.2
    loss_peak_bytes: 10 # memory: 10 x1.25
    fused_rotary: true
  compiled:
    launch_time: 6 us # time: 6 us x2
    loss_peak_bytes: 10 # memory: 10 x1.25
  collective_launch_time: 80.82 us # time: 80 us x2
  micro_batch_time: 2.789 ms # time: 1 ms x3
  step_time: 5.532 ms # time: 5 ms x1.6
  matmul_time: 1.019 # time: 1 x1.025
  optimizer_traffic: 2.604 # time: 2.5 x1.5
  collective_time: 1.072 # time: 1.05 x1.12
  overlapped_collective_time: 1.133 # time: 1.2 x1.25
  network_time: 1.254 # time: 1.15 x1.25
  pipeline_time: 1.007 # time: 1 x1.6
  bucket_size: 25 MiB
  fragmentation: 0.1 # memory: 0.1 x2
  fused_projections: true
  pads_vocabulary: true
  persistent_gradients: true
  overlaps_tensor_backward: true
  regathers_input: true
  zero1_all_reduces: true
  pipeline_blocks_host: true
  balances_stages: true
