# Flags that are left out are false. `rigsim-fit runs` rewrites each number marked `time` or `memory`;
# the mark gives the estimate that it is pulled towards, and the factor by which that may be off.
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
    launch_time: 25 us # time: 25 us x2
    pointwise_traffic: 1 # time: 1 x1.25
    saved_activations: 1 # memory: 1 x1.06
    fp8_cast_bytes: 10 # time: 10 x1.5
    loss_traffic_bytes: 36 # time: 36 x1.4
    loss_saved_bytes: 4 # memory: 4 x1.25
    loss_peak_bytes: 12 # memory: 12 x1.25
    chunked_loss_bytes: 2 # memory: 2 x1.3
  compiled:
    launch_time: 2 us # time: 2 us x2
    pointwise_traffic: 0.9602 # time: 1 x1.25
    saved_activations: 1 # memory: 1 x1.06
    fp8_cast_bytes: 3.678 # time: 4 x1.5
    loss_traffic_bytes: 13.8 # time: 14 x1.4
    loss_saved_bytes: 2 # memory: 2 x1.25
    loss_peak_bytes: 6 # memory: 6 x1.25
    chunked_loss_bytes: 2 # memory: 2 x1.3
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 10 us # time: 10 us x2
  micro_batch_time: 49.99 us # time: 50 us x3
  step_time: 0.9992 ms # time: 1 ms x1.6
  matmul_time: 0.9772 # time: 1 x1.05
  optimizer_traffic: 1.196 # time: 1.2 x1.5
  collective_time: 1.045 # time: 1.05 x1.12
  overlapped_collective_time: 1.178 # time: 1.2 x1.25
  tensor_overlap_share: 0.8 # time: 0.8 x1.2
  network_time: 1.13 # time: 1.15 x1.25
  pipeline_time: 1 # time: 1 x1.6
  long_softmax_traffic: 1
  expert_load_spread: 0.25
  bucket_size: 256 MiB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 0 s
  sharded_copies: 0
  host_update_rate: 3 GB/s
  sharding_buffers: 0 B
  update_scratch_bytes: 0
  communicator_memory: 0.4 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.02 # memory: 0.02 x2
  runtime_memory: 1 GiB # memory: 1 GiB x1.3
  recompute_stops_early: true
  casts_master_weights: true
  zero2_shards_weights: true
