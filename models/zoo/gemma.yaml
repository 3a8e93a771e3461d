source: Gemma and Gemma 2 reports (arXiv 2403.08295, 2408.00118), and the configs that Google publishes
common:
  {type: transformer, activation: geglu, tied_embeddings: true, head_dim: 256, vocab: 256000,
   max_seq_len: 8192, fp32_norm: true}
models:
  gemma-2b: {layers: 18, hidden: 2048, heads: 8, kv_heads: 1, ffn: 16384}
  gemma-7b: {layers: 28, hidden: 3072, heads: 16, ffn: 24576}
  gemma-2-2b:
    {layers: 26, hidden: 2304, heads: 8, kv_heads: 4, ffn: 9216, norms_per_layer: 4, sliding_window: 4096,
     full_attention_every: 2, capped_logits: true, capped_scores: true}
  gemma-2-9b:
    {layers: 42, hidden: 3584, heads: 16, kv_heads: 8, ffn: 14336, norms_per_layer: 4, sliding_window: 4096,
     full_attention_every: 2, capped_logits: true, capped_scores: true}
  gemma-2-27b:
    {layers: 46, hidden: 4608, heads: 32, kv_heads: 16, head_dim: 128, ffn: 36864, norms_per_layer: 4,
     sliding_window: 4096, full_attention_every: 2, capped_logits: true, capped_scores: true}
