base: common
label: XLA
description: JAX or TensorFlow compiled by XLA, as MaxText runs it
source: >-
  Modelled on AI-Hypercomputer/maxtext and openxla/xla.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  compile: true
  fused_norm: true
  overlap_data: true
  attention: flash3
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
    loss_traffic_bytes: 36 # time: 36 x1.4
    loss_peak_bytes: 12 # memory: 12 x1.25
  compiled:
    launch_time: 2 us # time: 2 us x2
    pointwise_traffic: 0.9178 # time: 1 x1.25
    fp8_cast_bytes: 3.455 # time: 4 x1.5
    loss_traffic_bytes: 13.93 # time: 14 x1.2
    loss_saved_bytes: 2 # memory: 2 x1.25
  collective_launch_time: 10 us # time: 10 us x2
  micro_batch_time: 49.98 us # time: 50 us x3
  step_time: 0.9988 ms # time: 1 ms x1.6
  matmul_time: 0.9826 # time: 1 x1.025
  optimizer_traffic: 1.193 # time: 1.2 x1.5
  collective_time: 1.036 # time: 1.05 x1.12
  overlapped_collective_time: 1.141 # time: 1.2 x1.25
  network_time: 1.096 # time: 1.15 x1.25
  bucket_size: 256 MiB
  sharded_tensor_time: 0 s
  sharded_copies: 0
  fragmentation: 0.02 # memory: 0.02 x2
  checkpoint_fragmentation: 0
  outgrown_logits: 0
  recompute_stops_early: true
  casts_master_weights: true
  zero2_shards_weights: true
  fp32_adapters: true
  convolution:
    fused_traffic: 1.643 # time: 1.25 x2
rl: # each step of acting, and all the updates, are one compiled call on the device's one stream, as in Cleanba
  act_time: 1.771 ms # time: 1 ms x3
  advantage_time: 5 us # an estimate: one turn of a compiled loop
  update_time: 50 us # an estimate, likewise
  agree_time: 0 s
  assembly_rate: 2.654 GB/s # time: 4 GB/s x3
  updates_block_acting: true
