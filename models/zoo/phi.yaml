source: Phi-3 and Phi-4 reports (arXiv 2404.14219, 2412.08905), and the configs that Microsoft publishes
common: {type: transformer, activation: swiglu, vocab: 32064, max_seq_len: 4096, sliding_window: 2047}
models:
  phi-3-mini: {layers: 32, hidden: 3072, heads: 32, ffn: 8192, aliases: [phi-3-mini-4k]}
  phi-3-medium: {layers: 40, hidden: 5120, heads: 40, kv_heads: 10, ffn: 17920, aliases: [phi-3-medium-4k]}
  phi-3.5-mini:
    {layers: 32, hidden: 3072, heads: 32, ffn: 8192, max_seq_len: 131072, sliding_window: 0,
     aliases: [phi-3-mini-128k]}
  phi-4:
    {layers: 40, hidden: 5120, heads: 40, kv_heads: 10, ffn: 17920, vocab: 100352, max_seq_len: 16384,
     sliding_window: 0}
  phi-4-mini:
    {layers: 32, hidden: 3072, heads: 24, kv_heads: 8, ffn: 8192, vocab: 200064, max_seq_len: 131072,
     sliding_window: 0, tied_embeddings: true}
