# It is also what software.sharding: deepspeed makes of the transformers stack.
base: transformers
label: DeepSpeed
description: A Hugging Face model under DeepSpeed ZeRO
source: >-
  Modelled on deepspeedai/DeepSpeed.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
alternative: pytorch
transformer_alternative: pytorch
defaults:
  fused_optimizer: always
  fp32_gradients: false
  master_weights: true
  overlap_data_from_zero: 3
offers:
  tensor: false
  context: false
  deepspeed: false
  highest_zero_with_pipeline: 1
requires:
  started_by_deepspeed: true
  started_by_trainer: false
  only_1f1b: true
tuning:
  collective_launch_time: 200.8 us # time: 200 us x2
  optimizer_traffic: 4.311 # time: 3 x1.5
  collective_time: 1.007 # time: 1.05 x1.12
  overlapped_collective_time: 1.019 # time: 1.2 x1.25
  bucket_size: 1 GB
  sharded_tensor_time: 262.3 us # time: 250 us x2
  master_tensor_time: 0 s
  prefetched_parameters: 5e7 # stage3_prefetch_bucket_size
  sharded_copies: 0.8881 # time: 1 x1.6
  sharding_buffers: 5.727 GB # memory: 4 GB x2
  update_scratch_bytes: 4
  fragmentation: 0.3833 # memory: 0.3 x2
  runtime_memory: 2.309 GiB # memory: 2 GiB x1.3
  persistent_gradients: true
  casts_master_weights: false
  zero2_shards_weights: false
  pipeline_blocks_host: true
  fp32_adapters: false
  defers_sharded_reduction: false
  scatters_in_precision: false
  zero2_all_reduces: true
  keeps_ends_gathered: false
  copies_gradient_buckets: false
  sums_host_gradients_on_device: true
