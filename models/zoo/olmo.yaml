source: OLMo 2 and Olmo 3 reports (arXiv 2501.00656, 2512.13961), and the configs that Ai2 publishes
common: {type: transformer, activation: swiglu, qk_norm: true, vocab: 100352, max_seq_len: 4096}
models:
  olmo-2-7b: {layers: 32, hidden: 4096, heads: 32, ffn: 11008, other_weights: 7936, aliases: [olmo-2-1124-7b]}
  olmo-2-13b: {layers: 40, hidden: 5120, heads: 40, ffn: 13824, other_weights: 9984, aliases: [olmo-2-1124-13b]}
  olmo-2-32b:
    {layers: 64, hidden: 5120, heads: 40, kv_heads: 8, ffn: 27648, other_weights: 5888, aliases: [olmo-2-0325-32b]}
  olmo-3-7b:
    {base: olmo-2-7b, vocab: 100278, sliding_window: 4096, full_attention_every: 4, max_seq_len: 65536,
     aliases: [olmo-3-1025-7b]}
