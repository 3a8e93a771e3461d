# What inference engines have in common. An engine's file states what differs, and
# models/spec/inference/engine.c says what each key means.
#
# `rigsim-fit serving` rewrites each number marked `time`, and `rigsim-fit grpo` each marked `rl`, in the file that
# states it. The mark gives the estimate that it is pulled towards, and the factor by which that may be off.
formats: [bf16, fp16, fp8, fp4, int8, int4]
batching: chunked
pool: of-all
attention: flash3
memory_fraction: 0.9
reserved_output: 0
runtime_memory: 0.6 GiB
communicator_memory: 0.6 GiB
activation_share: 1
block_tokens: 16
piece_tokens: 0
graph_tokens: 512
generates: true
splits_tensors: true
overlaps_stages: true
shares_prefixes: true
cuda_graphs: true
overlaps_host: false
fused: true
own_attention: false
fp16_sums: false
table_on_host: false
times:
  matmul_time: 1.029 # time: 1 x1.1
  narrow_matmul_time: 0.9199 # time: 1.1 x1.2
  weight_read_time: 0.9884 # time: 1 x1.1
  unit_bandwidth: 105.5 GB/s # time: 60 GB/s x1.5
  unpacking_bytes: 0.3 # an estimate: Marlin widens weights in registers
  attention_time: 1.468 # time: 1 x1.25
  score_bytes: 20 # time: 20 x1.6
  cache_read_time: 1.006 # time: 1.1 x1.15
  unfused_cache_time: 1 # time: 1 x1.6
  pointwise_traffic: 1.028 # time: 1 x1.4
  logit_bytes: 17.71 # time: 20 x2
  kernel_time: 1.734 us # time: 3 us x1.7
  collective_time: 1.024 # time: 1 x1.25
  small_all_reduce_latency: 0.3229 # time: 0.5 x1.6
  launch_time: 30 us # time: 30 us x2
  eager_launch_time: 72.32 us # rl: 80 us x1.6
  collective_launch_time: 40 us # an estimate: the floor outside graphs is 20 to 70 us
  iteration_time: 500 us # time: 500 us x2
  request_time: 20.3 us # time: 20 us x2
  front_time: 16.84 ms # time: 8 ms x2
  prompt_token_time: 3.766 us # time: 3 us x2
rl: # as in verl and NeMo RL
  waking_time: 3.225 s # rl: 3 s x2
  phase_time: 200 ms # an estimate
  response_time: 300 us # an estimate: a rule rewards 5,120 short answers in 1 s
  request_time: 24.74 us # rl: 30 us x2
  adapter_launches: 3.677 # rl: 6 x2
  handover_tensor_time: 102.2 us # rl: 200 us x3
  handover_rate: 32.2 GB/s # rl: 20 GB/s x2
  parking_rate: 3.633 GB/s # rl: 8 GB/s x2
  pass_time: 38.02 ms # rl: 10 ms x2
  learner_time: 1.007 # rl: 1.1 x1.15
  logit_bytes: 20 # an estimate: a few passes in fp32
