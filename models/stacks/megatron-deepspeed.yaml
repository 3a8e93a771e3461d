# Flags that are left out are false. `rigsim-fit runs` rewrites each number marked `time` or `memory`;
# the mark gives the estimate that it is pulled towards, and the factor by which that may be off.
label: Megatron-DeepSpeed
description: Megatron-LM's layers in DeepSpeed's pipeline engine
source: >-
  Modelled on bigscience-workshop/Megatron-DeepSpeed and deepspeedai/DeepSpeed.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: unfused
  fused_norm: true
offers:
  tensor: true
  pipeline: true
  highest_zero: 3
  highest_zero_with_pipeline: 1
tuning:
  eager:
    launch_time: 44.59 us # time: 20 us x2
    pointwise_traffic: 0.6641 # time: 1 x1.25
    saved_activations: 0.995 # memory: 1 x1.06
    fp8_cast_bytes: 10 # time: 10 x1.5
    loss_traffic_bytes: 47.21 # time: 50 x1.4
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
  collective_launch_time: 31.86 us # time: 80 us x2
  micro_batch_time: 0.8784 ms # time: 1 ms x3
  step_time: 3.589 ms # time: 5 ms x1.6
  matmul_time: 0.9957 # time: 1 x1.05
  optimizer_traffic: 0.9765 # time: 2.5 x1.5
  collective_time: 1.052 # time: 1.05 x1.12
  overlapped_collective_time: 1.2 # time: 1.2 x1.25
  tensor_overlap_share: 0.8 # time: 0.8 x1.2
  network_time: 0.9629 # time: 1.15 x1.25
  pipeline_time: 0.9903 # time: 1 x1.6
  long_softmax_traffic: 4.376 # time: 2 x1.5
  expert_load_spread: 0.25
  bucket_size: 1 GB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 100 us # time: 100 us x2
  sharded_copies: 1 # time: 1 x1.6
  host_update_rate: 3 GB/s
  sharding_buffers: 8.421 GB # memory: 4 GB x2
  update_scratch_bytes: 4
  communicator_memory: 0.4867 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.1354 # memory: 0.1 x2
  runtime_memory: 2.192 GiB # memory: 2 GiB x1.3
  fused_projections: true
  pads_vocabulary: true
  persistent_gradients: true
  softmax_needs_four_heads: true
  zero1_all_reduces: true
  pipeline_blocks_host: true
  scatters_pipeline_sends: true
