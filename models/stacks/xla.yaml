# Flags that are left out are false. `rigsim-fit runs` rewrites the fitted numbers.
label: XLA
description: JAX or TensorFlow compiled by XLA, as MaxText runs it
source: >-
  Modelled on AI-Hypercomputer/maxtext and openxla/xla.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: flash3
  compile: true
  fused_norm: true
  overlap_data: true
offers:
  tensor: true
  sequence: true
  context: true
  expert: true
  hybrid_sharding: true
  per_op_recompute: true
  highest_zero: 3
  highest_zero_with_pipeline: 3
tuning:
  eager:
    launch_time: 25 us
    pointwise_traffic: 1
    fp8_cast_bytes: 10
    loss_traffic_bytes: 36
    loss_saved_bytes: 4
    loss_peak_bytes: 12
    chunked_loss_bytes: 2
  compiled:
    launch_time: 2 us
    pointwise_traffic: 1
    fp8_cast_bytes: 4
    loss_traffic_bytes: 14
    loss_saved_bytes: 2
    loss_peak_bytes: 6
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 10 us
  micro_batch_time: 50 us
  step_time: 1 ms
  matmul_time: 1
  optimizer_traffic: 1.2
  collective_time: 1
  overlapped_collective_time: 1.2
  tensor_overlap_share: 0.8
  pipeline_time: 1
  expert_load_spread: 0.25
  bucket_size: 256 MiB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 0 s
  sharded_copies: 0
  host_update_rate: 3 GB/s
  sharding_buffers: 0 B
  update_scratch_bytes: 0
  communicator_memory: 0.4 GiB
  fragmentation: 0.02
  runtime_memory: 1 GiB
  recompute_stops_early: true
  casts_master_weights: true
