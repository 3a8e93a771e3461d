source: The configs that Z.ai publishes, without the multi-token-prediction layer
common: {type: transformer, activation: swiglu, vocab: 151552, max_seq_len: 131072}
models:
  glm-4-9b: {layers: 40, hidden: 4096, heads: 32, kv_heads: 2, ffn: 13696, qkv_bias: true}
  glm-4.5-air:
    {layers: 46, hidden: 4096, heads: 96, kv_heads: 8, head_dim: 128, qkv_bias: true, ffn: 1408, experts: 128,
     top_k: 8, shared_ffn: 1408, dense_layers: 1, dense_ffn: 10944}
  glm-4.5:
    {layers: 92, hidden: 5120, heads: 96, kv_heads: 8, head_dim: 128, qkv_bias: true, qk_norm: true, ffn: 1536,
     experts: 160, top_k: 8, shared_ffn: 1536, dense_layers: 3, dense_ffn: 12288}
  glm-4.6: {base: glm-4.5, max_seq_len: 202752, aliases: [glm-4.7]}
  glm-4.7-flash:
    {layers: 47, hidden: 2048, heads: 20, q_rank: 768, kv_rank: 512, head_dim: 256, rope_dim: 64, ffn: 1536,
     experts: 64, top_k: 4, shared_ffn: 1536, dense_layers: 1, dense_ffn: 10240, vocab: 154880,
     max_seq_len: 202752}
  glm-5:
    {layers: 78, hidden: 6144, heads: 64, q_rank: 2048, kv_rank: 512, head_dim: 256, rope_dim: 64, ffn: 2048,
     experts: 256, top_k: 8, shared_ffn: 2048, dense_layers: 3, dense_ffn: 12288, vocab: 154880,
     max_seq_len: 202752, other_weights: 9371904, aliases: [glm-5.1],
     note: "Sparse attention is simulated as dense, which overstates its cost beyond 2,048 tokens."}
