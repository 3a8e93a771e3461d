base: common
label: Megatron Core
description: Megatron Core with Transformer Engine, as NeMo runs it
source: >-
  Modelled on NVIDIA/Megatron-LM and NVIDIA/TransformerEngine.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  fused_norm: true
  overlap_data: true
  overlap_switch: --overlap-grad-reduce --overlap-param-gather
  fp32_gradients: true
  attention: flash3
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
requires:
  started_by_megatron: true
  only_1f1b: true
tuning:
  eager:
    launch_time: 19.53 us # time: 20 us x2
    pointwise_traffic: 0.9332 # time: 1 x1.25
    saved_activations: 0.9231 # memory: 1 x1.06
    fp8_cast_bytes: 4.32 # time: 4 x1.5
    loss_traffic_bytes: 24.29 # time: 24 x1.2
    loss_peak_bytes: 6.316 # memory: 6 x1.25
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  compiled:
    fp8_cast_bytes: 4 # time: 4 x1.5
    loss_traffic_bytes: 12 # time: 12 x1.4
    loss_saved_bytes: 2 # memory: 2 x1.25
    loss_peak_bytes: 4 # memory: 4 x1.25
  collective_launch_time: 60.27 us # time: 60 us x2
  micro_batch_time: 322 us # time: 300 us x3
  step_time: 6.414 ms # time: 5 ms x1.6
  matmul_time: 1.036 # time: 1 x1.025
  optimizer_traffic: 2.445 # time: 1.6 x1.5
  collective_time: 1.154 # time: 1.05 x1.12
  overlapped_collective_time: 1.528 # time: 1.2 x1.25
  tensor_overlap_share: 0.8308 # time: 0.8 x1.1
  network_time: 0.95 # time: 1.15 x1.25
  pipeline_time: 0.9814 # time: 1 x1.6
  long_softmax_traffic: 2 # time: 2 x1.5
  bucket_size: 160 MB
  bucket_size_per_rank: 4 MB
  sharded_copies: 0
  fp8_weight_bytes: 0.2847 # memory: 1.5 x2
  communicator_memory: 0.3528 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.5728 # memory: 0.1 x2
  runtime_memory: 1.011 GiB # memory: 1 GiB x1.3
  fused_projections: true
  pads_vocabulary: true
  fused_accumulation: true
  keeps_dummy_gradients: true
  persistent_gradients: true
  overlaps_tensor_backward: true
  regathers_input: true
  caches_fp8_weights: true
  overlaps_weight_gather: true
  overlaps_interleaved_sends: true
