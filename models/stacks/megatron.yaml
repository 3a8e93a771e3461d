# Flags that are left out are false. `rigsim-fit runs` rewrites the fitted numbers.
label: Megatron Core
description: Megatron Core with Transformer Engine, as NeMo runs it
source: >-
  Modelled on NVIDIA/Megatron-LM and NVIDIA/TransformerEngine.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  attention: flash3
  fused_norm: true
  overlap_data: true
  fp32_gradients: true
offers:
  tensor: true
  sequence: true
  pipeline: true
  interleaving: true
  context: true
  expert: true
  selective_recompute: true
  highest_zero: 1
  highest_zero_with_pipeline: 1
tuning:
  eager:
    launch_time: 20 us
    pointwise_traffic: 1
    fp8_cast_bytes: 4
    loss_traffic_bytes: 24
    loss_saved_bytes: 4
    loss_peak_bytes: 6
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  compiled:
    launch_time: 3 us
    pointwise_traffic: 1
    fp8_cast_bytes: 4
    loss_traffic_bytes: 12
    loss_saved_bytes: 2
    loss_peak_bytes: 4
    chunked_loss_bytes: 2
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  collective_launch_time: 60 us
  micro_batch_time: 300 us
  step_time: 5 ms
  matmul_time: 1
  optimizer_traffic: 1.6
  collective_time: 1
  overlapped_collective_time: 1.2
  tensor_overlap_share: 0.8
  pipeline_time: 1
  expert_load_spread: 0.25
  bucket_size: 160 MB
  bucket_size_per_rank: 4 MB
  sharded_tensor_time: 20 us
  sharded_copies: 0
  host_update_rate: 3 GB/s
  sharding_buffers: 0 B
  update_scratch_bytes: 0
  communicator_memory: 0.4 GiB
  fragmentation: 0.1
  runtime_memory: 1 GiB
  fused_projections: true
  fused_accumulation: true
  persistent_gradients: true
  overlaps_tensor_backward: true
  regathers_input: true
  caches_fp8_weights: true
  overlaps_weight_gather: true
  overlaps_interleaved_sends: true
