base: megatron-2021
label: Megatron-DeepSpeed
description: Megatron-LM's layers in DeepSpeed's pipeline engine
source: >-
  Modelled on bigscience-workshop/Megatron-DeepSpeed and deepspeedai/DeepSpeed.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
offers:
  sequence: false
  interleaving: false
  selective_recompute: false
  highest_zero: 3
  highest_zero_with_pipeline: 1
requires:
  only_1f1b: true
tuning:
  eager:
    launch_time: 45.21 us # time: 20 us x2
    pointwise_traffic: 0.6262 # time: 1 x1.25
    saved_activations: 0.9739 # memory: 1 x1.06
    loss_traffic_bytes: 47.95 # time: 50 x1.2
  collective_launch_time: 31.69 us # time: 80 us x2
  micro_batch_time: 0.7255 ms # time: 1 ms x3
  step_time: 3.404 ms # time: 5 ms x1.6
  matmul_time: 1.008 # time: 1 x1.025
  optimizer_traffic: 0.8863 # time: 2.5 x1.5
  collective_time: 1.027 # time: 1.05 x1.12
  overlapped_collective_time: 1.2 # time: 1.2 x1.25
  network_time: 1.049 # time: 1.15 x1.25
  pipeline_time: 0.983 # time: 1 x1.6
  long_softmax_traffic: 3.952 # time: 2 x1.5
  sharded_tensor_time: 100 us # time: 100 us x2
  sharding_buffers: 5.313 GB # memory: 4 GB x2
  update_scratch_bytes: 4
  communicator_memory: 0.4596 GiB # memory: 0.4 GiB x1.7
  fragmentation: 0.1719 # memory: 0.1 x2
  runtime_memory: 2.161 GiB # memory: 2 GiB x1.3
  overlaps_tensor_backward: false
  regathers_input: false
  zero1_all_reduces: true
  zero2_all_reduces: true
  sums_host_gradients_on_device: true
