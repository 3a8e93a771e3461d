base: common
label: PyTorch
description: Eager PyTorch with DDP or FSDP, in a plain loop or under any trainer
source: >-
  Modelled on pytorch/pytorch (FSDP and DDP) and pytorch/torchtitan.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
alternative: xla # those that are most used for speed
transformer_alternative: megatron
defaults:
  fused_optimizer: when-compiled
  overlap_data: true
  fp32_gradients: true
  attention: flash2
offers:
  tensor: true
  sequence: true
  context: true
  expert: true
  hybrid_sharding: true
  per_op_recompute: true
  highest_zero: 3
  highest_zero_with_pipeline: 3
requires:
  started_by_torchtitan: true
  started_by_trainer: true
  started_by_loop: true
tuning:
  eager:
    launch_time: 10.01 us # time: 10 us x2
    pointwise_traffic: 0.8983 # time: 1 x1.1
    saved_activations: 1.057 # memory: 1 x1.03
    fp8_cast_bytes: 9.841 # time: 10 x1.5
    loss_traffic_bytes: 39.94 # time: 36 x1.2
    loss_saved_bytes: 4 # counted in PyTorch, as are the next two
    loss_peak_bytes: 12
    chunked_loss_bytes: 6
  compiled:
    launch_time: 5.999 us # time: 6 us x2
    pointwise_traffic: 1.052 # time: 1 x1.1
    saved_activations: 0.9909 # memory: 1 x1.06
    fp8_cast_bytes: 6.08 # time: 5 x1.5
    loss_traffic_bytes: 13.83 # time: 14 x1.2
    loss_peak_bytes: 13.47 # memory: 10 x1.25
    chunked_loss_bytes: 1.559 # memory: 2 x1.3
  collective_launch_time: 39.91 us # time: 40 us x2
  micro_batch_time: 294.2 us # time: 300 us x3
  step_time: 4.699 ms # time: 5 ms x1.6
  matmul_time: 1.015 # time: 1 x1.025
  optimizer_traffic: 1.785 # time: 1.6 x1.25
  collective_time: 1.221 # time: 1.05 x1.12
  overlapped_collective_time: 1.384 # time: 1.2 x1.25
  tensor_overlap_share: 0.7948 # time: 0.8 x1.2
  network_time: 1.179 # time: 1.15 x1.25
  pipeline_time: 1.005 # time: 1 x1.6
  bucket_size: 25 MiB
  master_tensor_time: 188.7 us # time: 100 us x1.5
  sharded_copies: 0.8077 # time: 1 x1.3
  communicator_memory: 0.4483 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.09226 # memory: 0.1 x2
  runtime_memory: 1.448 GiB # memory: 1 GiB x1.3
  recompute_stops_early: true
  loss_follows_model: true
  casts_master_weights: true
  zero2_shards_weights: true
  zero1_all_reduces: true
  autocasts: true
  fp32_adapters: true
  keeps_experts_whole: true
  copies_gradient_buckets: true
