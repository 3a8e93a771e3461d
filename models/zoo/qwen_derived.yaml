source: The configs that Qwen publishes
models:
  qwen3-4b-2507: {base: qwen3-4b, max_seq_len: 262144}
  qwen3-30b-a3b-2507: {base: qwen3-30b-a3b, max_seq_len: 262144, aliases: [qwen3-coder-30b-a3b]}
  qwen3-235b-a22b-2507: {base: qwen3-235b-a22b, max_seq_len: 262144}
  qwen3-embedding-0.6b: {base: qwen3-0.6b, vocab: 151669, head: embedding}
  qwen3-embedding-4b: {base: qwen3-4b, vocab: 151665, head: embedding}
  qwen3-embedding-8b: {base: qwen3-8b, vocab: 151665, head: embedding}
  qwen3-reranker-0.6b: {base: qwen3-0.6b, vocab: 151669}
  qwen3-reranker-4b: {base: qwen3-4b, vocab: 151669}
  qwen3-reranker-8b: {base: qwen3-8b, vocab: 151669}
