label: TEI
source: huggingface/text-embeddings-inference, its batcher and its default limits.
formats: [bf16, fp16]
limits:
  - {max_batch: 512, server_tokens: 16384, library_tokens: 16384}
batching: whole
pool: as-asked
attention: flash2
graph_tokens: 0
generates: false
splits_tensors: false
overlaps_stages: false
cuda_graphs: false
overlaps_host: true
times:
  eager_launch_time: 10 us
  front_time: 1 ms
