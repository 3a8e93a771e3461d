source: The configs that MiniMax publishes, without the multi-token-prediction layers
models:
  minimax-m2:
    {type: transformer, activation: swiglu, layers: 62, hidden: 3072, heads: 48, kv_heads: 8, head_dim: 128,
     qk_norm: true, other_weights: 6912, ffn: 1536, experts: 256, top_k: 8, vocab: 200064, max_seq_len: 196608,
     quantised: fp8, aliases: [minimax-m2.5, minimax-m2.7]}
