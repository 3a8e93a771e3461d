source: The configs that Google publishes
common:
  {type: transformer, activation: geglu, tied_embeddings: true, head_dim: 256, full_head_dim: 512, vocab: 262144,
   norms_per_layer: 4, qk_norm: true, fp32_norm: true, capped_logits: true, full_attention_every: 6,
   multimodal: true}
models:
  gemma-4-e2b:
    {layers: 35, hidden: 1536, heads: 8, kv_heads: 1, ffn: 6144, sliding_window: 512, full_attention_every: 5,
     shared_kv_layers: 20, layer_embedding: 256, feed_forwards: FFFFFFFFFFFFFFFDDDDDDDDDDDDDDDDDDDD,
     dense_ffn: 12288, max_seq_len: 131072}
  gemma-4-e4b:
    {layers: 42, hidden: 2560, heads: 8, kv_heads: 2, ffn: 10240, sliding_window: 512, shared_kv_layers: 18,
     layer_embedding: 256, max_seq_len: 131072}
  gemma-4-26b-a4b:
    {layers: 30, hidden: 2816, heads: 16, kv_heads: 8, full_kv_heads: 2, keys_are_values: true, ffn: 704,
     experts: 128, top_k: 8, shared_ffn: 2112, norms_per_layer: 7, other_weights: 2944, sliding_window: 1024,
     max_seq_len: 262144}
  gemma-4-31b:
    {layers: 60, hidden: 5376, heads: 32, kv_heads: 16, full_kv_heads: 4, keys_are_values: true, ffn: 21504,
     sliding_window: 1024, max_seq_len: 262144}
