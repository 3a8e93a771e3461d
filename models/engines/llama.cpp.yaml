label: llama.cpp
source: ggml-org/llama.cpp, its server's defaults and its CUDA and Metal kernels.
backends: {Apple: metal}
formats: [bf16, fp16, fp4, q4_k_m, q8_0]
limits:
  - {max_batch: 4, server_tokens: 2048, library_tokens: 2048}
pool: as-asked
attention: flash2
reserved_output: 1
communicator_memory: 0 B
block_tokens: 1
piece_tokens: 512
graph_tokens: 1
splits_tensors: false
overlaps_stages: false
own_attention: true
fp16_sums: true
table_on_host: true
times:
  matmul_time: 1.302 # time: 1.1 x1.25
  weight_read_time: 0.8718 # time: 1 x1.1
  unit_bandwidth: 11.22 GB/s # time: 15 GB/s x2
  unpacking_bytes: 3.134 # time: 2.5 x1.6
  attention_time: 1.22 # time: 1.2 x1.4
  score_bytes: 20.21 # time: 20 x1.6
  cache_read_time: 1.344 # time: 1.3 x1.4
  unfused_cache_time: 0.5373 # time: 1 x1.6
  pointwise_traffic: 3.579 # time: 4 x1.6
  kernel_time: 6.487 us # time: 5 us x1.7
  launch_time: 8 us
  eager_launch_time: 8 us
  iteration_time: 181.7 us # time: 200 us x2
