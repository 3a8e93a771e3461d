label: Transformers
source: huggingface/transformers, generate() on a padded batch in eager PyTorch.
formats: [bf16, fp16, fp8, int8, int4]
limits:
  - {max_batch: 1, server_tokens: 16777216, library_tokens: 16777216}
batching: padded
pool: as-asked
attention: flash2
reserved_output: 1
communicator_memory: 0 B
block_tokens: 1
graph_tokens: 0
splits_tensors: false
overlaps_stages: false
shares_prefixes: false
cuda_graphs: false
fused: false
times:
  attention_time: 1.202 # time: 1.2 x1.4
  kernel_time: 4.091 us # time: 3 us x1.7
  matmul_time: 1.357 # time: 1 x1.15
  unpacking_bytes: 2.5 # an estimate: each weight is widened in memory
  cache_read_time: 3 # an estimate: the cache is copied to append to it
  score_bytes: 15.74 # time: 20 x1.6
  pointwise_traffic: 0.9824 # time: 1 x1.4
  eager_launch_time: 18 us # time: 18 us x1.6
  iteration_time: 300 us
  request_time: 1 us
