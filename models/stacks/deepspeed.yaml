base: common
label: DeepSpeed
description: A Hugging Face model under DeepSpeed ZeRO
source: >-
  Modelled on deepspeedai/DeepSpeed.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  overlap_data: true
  attention: flash2
offers:
  expert: true
  hybrid_sharding: true
  highest_zero: 3
  highest_zero_with_pipeline: 1
requires:
  only_1f1b: true
tuning:
  eager:
    launch_time: 14 us # time: 14 us x2
    pointwise_traffic: 1.127 # time: 1 x1.25
    saved_activations: 1.005 # memory: 1 x1.06
    loss_traffic_bytes: 36.17 # time: 36 x1.4
    loss_peak_bytes: 12.06 # memory: 12 x1.25
  compiled:
    launch_time: 8 us # time: 8 us x2
    loss_peak_bytes: 10 # memory: 10 x1.25
  collective_launch_time: 200.5 us # time: 200 us x2
  micro_batch_time: 302.9 us # time: 300 us x3
  step_time: 5.154 ms # time: 5 ms x1.6
  matmul_time: 1.02 # time: 1 x1.05
  optimizer_traffic: 3.441 # time: 3 x1.5
  collective_time: 1.069 # time: 1.05 x1.12
  overlapped_collective_time: 1.288 # time: 1.2 x1.25
  network_time: 1.15 # time: 1.15 x1.25
  sharded_tensor_time: 100 us # time: 100 us x2
  sharded_copies: 1.134 # time: 1 x1.6
  sharding_buffers: 5.93 GB # memory: 4 GB x2
  update_scratch_bytes: 4
  communicator_memory: 0.4069 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.3781 # memory: 0.3 x2
  runtime_memory: 2.042 GiB # memory: 2 GiB x1.3
  persistent_gradients: true
  loss_follows_model: true
  pipeline_blocks_host: true
