# Flags that are left out are false. `rigsim-fit runs` rewrites each number marked `time` or `memory`;
# the mark gives the estimate that it is pulled towards, and the factor by which that may be off.
label: Megatron-LM 2021
description: Megatron-LM of 2020 to 2022, before Transformer Engine
source: >-
  Modelled on NVIDIA/Megatron-LM of those years.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: unfused
  fused_norm: true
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
    launch_time: 14.71 us # time: 15 us x2
    pointwise_traffic: 1.327 # time: 1 x1.25
    saved_activations: 1 # memory: 1 x1.06
    fp8_cast_bytes: 10 # time: 10 x1.5
    loss_traffic_bytes: 48.91 # time: 50 x1.4
    loss_saved_bytes: 4 # memory: 4 x1.25
    loss_peak_bytes: 8 # memory: 8 x1.25
    chunked_loss_bytes: 2 # memory: 2 x1.3
    fused_pointwise: true
    fused_softmax: true
  compiled:
    launch_time: 3 us # time: 3 us x2
    pointwise_traffic: 1 # time: 1 x1.25
    saved_activations: 1 # memory: 1 x1.06
    fp8_cast_bytes: 5 # time: 5 x1.5
    loss_traffic_bytes: 14 # time: 14 x1.4
    loss_saved_bytes: 4 # memory: 4 x1.25
    loss_peak_bytes: 6 # memory: 6 x1.25
    chunked_loss_bytes: 2 # memory: 2 x1.3
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 38.76 us # time: 40 us x2
  micro_batch_time: 186.6 us # time: 300 us x3
  step_time: 4.712 ms # time: 5 ms x1.6
  matmul_time: 0.919 # time: 1 x1.05
  optimizer_traffic: 1.76 # time: 2 x1.5
  collective_time: 1.178 # time: 1.05 x1.12
  overlapped_collective_time: 1.657 # time: 1.2 x1.25
  tensor_overlap_share: 0.8 # time: 0.8 x1.2
  network_time: 1.687 # time: 1.15 x1.25
  pipeline_time: 0.9547 # time: 1 x1.6
  long_softmax_traffic: 1.73 # time: 2 x1.5
  expert_load_spread: 0.25
  bucket_size: 1 GB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 20 us # time: 20 us x2
  sharded_copies: 1 # time: 1 x1.6
  host_update_rate: 3 GB/s
  sharding_buffers: 0 B
  update_scratch_bytes: 0
  communicator_memory: 0.4 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.1 # memory: 0.1 x2
  runtime_memory: 1 GiB # memory: 1 GiB x1.3
  fused_projections: true
  pads_vocabulary: true
  persistent_gradients: true
  softmax_needs_four_heads: true
  overlaps_tensor_backward: true
  regathers_input: true
  pipeline_blocks_host: true
  scatters_pipeline_sends: true
