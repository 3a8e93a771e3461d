base: common
label: Megatron-LM 2021
description: Megatron-LM of 2020 to 2022, before Transformer Engine
source: >-
  Modelled on NVIDIA/Megatron-LM of those years.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  fused_norm: true
  attention: unfused
offers:
  tensor: true
  sequence: true
  pipeline: true
  interleaving: true
  selective_recompute: true
  highest_zero: 0
  highest_zero_with_pipeline: 0
tuning:
  eager:
    launch_time: 14.68 us # time: 15 us x2
    pointwise_traffic: 1.201 # time: 1 x1.25
    loss_traffic_bytes: 49.44 # time: 50 x1.2
    loss_peak_bytes: 8 # memory: 8 x1.25
    fused_pointwise: true
    fused_softmax: true
  collective_launch_time: 38.13 us # time: 40 us x2
  micro_batch_time: 181.1 us # time: 300 us x3
  step_time: 4.806 ms # time: 5 ms x1.6
  matmul_time: 0.9537 # time: 1 x1.025
  optimizer_traffic: 1.794 # time: 2 x1.5
  collective_time: 1.154 # time: 1.05 x1.12
  overlapped_collective_time: 1.723 # time: 1.2 x1.25
  network_time: 1.668 # time: 1.15 x1.25
  pipeline_time: 0.9314 # time: 1 x1.6
  long_softmax_traffic: 1.698 # time: 2 x1.5
  fragmentation: 0.1 # memory: 0.1 x2
  fused_projections: true
  pads_vocabulary: true
  persistent_gradients: true
  softmax_needs_four_heads: true
  overlaps_tensor_backward: true
  regathers_input: true
  pipeline_blocks_host: true
  scatters_pipeline_sends: true
