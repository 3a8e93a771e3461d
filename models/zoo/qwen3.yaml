source: Qwen3 technical report (arXiv 2505.09388), tables 1 and 2, and the configs that Qwen publishes
common:
  {type: transformer, activation: swiglu, qk_norm: true, kv_heads: 8, head_dim: 128, vocab: 151936,
   max_seq_len: 40960}
models:
  qwen3-0.6b: {layers: 28, hidden: 1024, heads: 16, ffn: 3072, tied_embeddings: true}
  qwen3-1.7b: {layers: 28, hidden: 2048, heads: 16, ffn: 6144, tied_embeddings: true}
  qwen3-4b: {layers: 36, hidden: 2560, heads: 32, ffn: 9728, tied_embeddings: true}
  qwen3-8b: {layers: 36, hidden: 4096, heads: 32, ffn: 12288}
  qwen3-14b: {layers: 40, hidden: 5120, heads: 40, ffn: 17408}
  qwen3-32b: {layers: 64, hidden: 5120, heads: 64, ffn: 25600}
  qwen3-30b-a3b:
    {layers: 48, hidden: 2048, heads: 32, kv_heads: 4, ffn: 768, experts: 128, top_k: 8, aliases: [qwen3-30b]}
  qwen3-235b-a22b:
    {layers: 94, hidden: 4096, heads: 64, kv_heads: 4, ffn: 1536, experts: 128, top_k: 8,
     aliases: [qwen3-235b]}
  qwen3-coder-480b-a35b:
    {layers: 62, hidden: 6144, heads: 96, ffn: 2560, experts: 160, top_k: 8, max_seq_len: 262144}
