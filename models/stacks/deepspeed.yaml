# Flags that are left out are false. `rigsim-fit runs` rewrites the fitted numbers.
label: DeepSpeed
description: A Hugging Face model under DeepSpeed ZeRO
source: >-
  Modelled on deepspeedai/DeepSpeed.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: flash2
  overlap_data: true
offers:
  expert: true
  hybrid_sharding: true
  highest_zero: 3
  highest_zero_with_pipeline: 1
tuning:
  eager:
    launch_time: 14 us
    pointwise_traffic: 1
    fp8_cast_bytes: 10
    loss_traffic_bytes: 36
    loss_saved_bytes: 4
    loss_peak_bytes: 12
    chunked_loss_bytes: 2
  compiled:
    launch_time: 8 us
    pointwise_traffic: 1
    fp8_cast_bytes: 5
    loss_traffic_bytes: 14
    loss_saved_bytes: 4
    loss_peak_bytes: 10
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 200 us
  micro_batch_time: 300 us
  step_time: 5 ms
  matmul_time: 1
  optimizer_traffic: 3
  collective_time: 1
  overlapped_collective_time: 1.2
  tensor_overlap_share: 0.8
  pipeline_time: 1
  expert_load_spread: 0.25
  bucket_size: 1 GB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 100 us
  sharded_copies: 1
  host_update_rate: 3 GB/s
  sharding_buffers: 4 GB
  update_scratch_bytes: 4
  communicator_memory: 0.4 GiB
  fragmentation: 0.3
  runtime_memory: 2 GiB
  persistent_gradients: true
  pipeline_blocks_host: true
