# Flags that are left out are false. `rigsim-fit runs` rewrites the fitted numbers.
label: PyTorch
description: Eager PyTorch with DDP or FSDP, as Hugging Face, Composer and torchtitan run it
source: >-
  Modelled on pytorch/pytorch (FSDP and DDP) and pytorch/torchtitan.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: flash2
  overlap_data: true
  fp32_gradients: true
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
    launch_time: 10 us
    pointwise_traffic: 1
    fp8_cast_bytes: 10
    loss_traffic_bytes: 36
    loss_saved_bytes: 4
    loss_peak_bytes: 12
    chunked_loss_bytes: 2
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
  collective_launch_time: 40 us
  micro_batch_time: 300 us
  step_time: 5 ms
  matmul_time: 1
  optimizer_traffic: 1.6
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
  recompute_stops_early: true
  casts_master_weights: true
  zero1_all_reduces: true
