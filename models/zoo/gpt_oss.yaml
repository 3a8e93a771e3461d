source: The gpt-oss model card (arXiv 2508.10925), and the configs that OpenAI publishes
common:
  {type: transformer, activation: swiglu, hidden: 2880, heads: 64, kv_heads: 8, head_dim: 64, ffn: 2880, top_k: 4,
   qkv_bias: true, output_bias: true, mlp_bias: true, sliding_window: 128, full_attention_every: 2,
   vocab: 201088, max_seq_len: 131072, quantised: fp4}
models:
  gpt-oss-20b: {layers: 24, experts: 32, other_weights: 96, aliases: [gpt-oss-safeguard-20b]}
  gpt-oss-120b: {layers: 36, experts: 128, other_weights: 192}
