# Flags that are left out are false. `rigsim-fit runs` rewrites the fitted numbers.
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
    launch_time: 15 us
    pointwise_traffic: 1
    fp8_cast_bytes: 10
    loss_traffic_bytes: 50
    loss_saved_bytes: 4
    loss_peak_bytes: 8
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_softmax: true
  compiled:
    launch_time: 3 us
    pointwise_traffic: 1
    fp8_cast_bytes: 5
    loss_traffic_bytes: 14
    loss_saved_bytes: 4
    loss_peak_bytes: 6
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 40 us
  micro_batch_time: 300 us
  step_time: 5 ms
  matmul_time: 1
  optimizer_traffic: 2
  collective_time: 1
  overlapped_collective_time: 1.2
  tensor_overlap_share: 0.8
  pipeline_time: 1
  expert_load_spread: 0.25
  bucket_size: 1 GB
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
  softmax_needs_four_heads: true
  overlaps_tensor_backward: true
  regathers_input: true
  pipeline_blocks_host: true
  scatters_pipeline_sends: true
