source: Phi-3 report (arXiv 2404.14219), and the 4k configs that Microsoft publishes
common: {type: transformer, activation: swiglu, vocab: 32064, max_seq_len: 4096, sliding_window: 2047}
models:
  phi-3-mini: {layers: 32, hidden: 3072, heads: 32, ffn: 8192, aliases: [phi-3-mini-4k]}
  phi-3-medium: {layers: 40, hidden: 5120, heads: 40, kv_heads: 10, ffn: 17920, aliases: [phi-3-medium-4k]}
