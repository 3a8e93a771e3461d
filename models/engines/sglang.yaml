label: SGLang
source: sgl-project/sglang 0.5.5, its scheduler and its default limits.
limits:
  - {max_batch: 2048, server_tokens: 2048, library_tokens: 2048}
  - {from: 35 GiB, max_batch: 4096, server_tokens: 4096, library_tokens: 4096}
  - {from: 60 GiB, max_batch: 4096, server_tokens: 8192, library_tokens: 8192}
  - {from: 160 GiB, max_batch: 4096, server_tokens: 16384, library_tokens: 16384}
batching: prompts-first
pool: of-static
memory_fraction: 0.84 # it computes about this on a GPU of 24 to 80 GiB
reserved_output: 0.4 # it starts at 0.7 and falls to 0.1
block_tokens: 1
graph_tokens: 256
overlaps_host: true
