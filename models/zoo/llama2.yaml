source: Touvron et al. 2023 (arXiv 2307.09288), and the configs that Meta publishes
common: {type: transformer, activation: swiglu, vocab: 32000, max_seq_len: 4096}
models:
  llama-2-7b: {layers: 32, hidden: 4096, heads: 32, ffn: 11008}
  llama-2-13b: {layers: 40, hidden: 5120, heads: 40, ffn: 13824}
  llama-2-70b: {layers: 80, hidden: 8192, heads: 64, kv_heads: 8, ffn: 28672}
  tinyllama-1.1b:
    {layers: 22, hidden: 2048, heads: 32, kv_heads: 4, ffn: 5632, max_seq_len: 2048,
     aliases: [tinyllama, tinyllama-1.1b-v1.0, tinyllama-v1.1], source: Zhang et al. 2024 (arXiv 2401.02385)}
