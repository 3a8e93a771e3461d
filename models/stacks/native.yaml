base: common
label: hand-written kernels
description: A trainer written in CUDA, such as llm.c or LLMQ
source: >-
  Modelled on karpathy/llm.c and IST-DASLab/llmq.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  compile: true
  fused_norm: true
  overlap_data: true
  attention: flash3
offers:
  selective_recompute: true
  highest_zero: 3
  highest_zero_with_pipeline: 3
tuning:
  eager:
    launch_time: 4 us # time: 4 us x2
    pointwise_traffic: 1 # time: 1 x1.25
    fp8_cast_bytes: 5 # time: 5 x1.5
    loss_traffic_bytes: 6 # time: 6 x1.4
    loss_saved_bytes: 2 # memory: 2 x1.25
    loss_peak_bytes: 2 # memory: 2 x1.25
    chunked_loss_bytes: 0
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  compiled:
    launch_time: 2 us # time: 2 us x2
    pointwise_traffic: 0.9221 # time: 1 x1.25
    saved_activations: 0.9585 # memory: 1 x1.06
    fp8_cast_bytes: 5.393 # time: 5 x1.5
    loss_traffic_bytes: 5.919 # time: 6 x1.2
    loss_saved_bytes: 2 # memory: 2 x1.25
    loss_peak_bytes: 2 # memory: 2 x1.25
    chunked_loss_bytes: 0
  collective_launch_time: 10 us # time: 10 us x2
  micro_batch_time: 20.01 us # time: 20 us x3
  step_time: 1.004 ms # time: 1 ms x1.6
  matmul_time: 0.9878 # time: 1 x1.025
  optimizer_traffic: 1.194 # time: 1.2 x1.5
  collective_time: 1.035 # time: 1.05 x1.12
  overlapped_collective_time: 1.19 # time: 1.2 x1.25
  network_time: 1.15 # time: 1.15 x1.25
  bucket_size: 25 MiB
  sharded_tensor_time: 0 s
  sharded_copies: 0
  fp8_weight_bytes: 0.8614 # memory: 1.5 x2
  communicator_memory: 0.3904 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0
  checkpoint_fragmentation: 0
  outgrown_logits: 0
  runtime_memory: 0.5946 GiB # memory: 0.6 GiB x1.3
  host_process_memory: 0.5 GiB # an estimate
  fused_projections: true
  pads_vocabulary: true
  fused_accumulation: true
  persistent_gradients: true
  recompute_stops_early: true
  caches_fp8_weights: true
  convolution:
    fused_traffic: 1.023 # time: 1.25 x2
