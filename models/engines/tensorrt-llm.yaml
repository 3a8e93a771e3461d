label: TensorRT-LLM
source: NVIDIA/TensorRT-LLM 0.20, its scheduler's default policy and its manual.
embeds_as: tensorrt
limits:
  - {max_batch: 2048, server_tokens: 8192, library_tokens: 8192}
batching: whole
pool: of-free
reserved_output: 1
runtime_memory: 1 GiB
block_tokens: 32
graph_tokens: 2048
times:
  matmul_time: 0.9534 # time: 1 x1.1
  narrow_matmul_time: 1.038 # time: 1.05 x1.2
  cache_read_time: 1.012 # time: 1.05 x1.15
  pointwise_traffic: 0.7631 # time: 1 x1.4
  kernel_time: 2.378 us # time: 2.5 us x1.7
  collective_time: 1.001 # time: 1 x1.25
  small_all_reduce_latency: 0.4026 # time: 0.5 x1.6
  launch_time: 21.73 us # time: 15 us x2
  iteration_time: 322.4 us # time: 300 us x2
  request_time: 4.725 us # time: 10 us x2
