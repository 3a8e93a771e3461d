# Flags that are left out are false. `rigsim-fit runs` rewrites the fitted numbers.
label: Nanotron
description: Hugging Face's Nanotron
source: >-
  Modelled on huggingface/nanotron.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: flash2
  fused_norm: true
  overlap_data: true
  fp32_gradients: true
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
    launch_time: 20 us
    pointwise_traffic: 1
    fp8_cast_bytes: 10
    loss_traffic_bytes: 50
    loss_saved_bytes: 4
    loss_peak_bytes: 10
    chunked_loss_bytes: 2
    fused_rotary: true
  compiled:
    launch_time: 6 us
    pointwise_traffic: 1
    fp8_cast_bytes: 5
    loss_traffic_bytes: 14
    loss_saved_bytes: 4
    loss_peak_bytes: 10
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 80 us
  micro_batch_time: 1 ms
  step_time: 5 ms
  matmul_time: 1
  optimizer_traffic: 2.5
  collective_time: 1
  overlapped_collective_time: 1.2
  tensor_overlap_share: 0.8
  pipeline_time: 1
  expert_load_spread: 0.25
  bucket_size: 25 MiB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 20 us
  sharded_copies: 1
  host_update_rate: 3 GB/s
  sharding_buffers: 0 B
  update_scratch_bytes: 0
  communicator_memory: 0.4 GiB
  fragmentation: 0.1
  runtime_memory: 1 GiB
  fused_projections: true
  persistent_gradients: true
  overlaps_tensor_backward: true
  regathers_input: true
  zero1_all_reduces: true
  pipeline_blocks_host: true
  balances_stages: true
