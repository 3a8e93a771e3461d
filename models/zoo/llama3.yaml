source: Grattafiori et al. 2024 (arXiv 2407.21783), table 3, and the configs that Meta publishes
common: {type: transformer, activation: swiglu, kv_heads: 8, vocab: 128256, max_seq_len: 131072}
models:
  llama-3-8b: {layers: 32, hidden: 4096, heads: 32, ffn: 14336, max_seq_len: 8192, aliases: [meta-llama-3-8b]}
  llama-3-70b:
    {layers: 80, hidden: 8192, heads: 64, ffn: 28672, max_seq_len: 8192, aliases: [meta-llama-3-70b]}
  llama-3.1-8b:
    {layers: 32, hidden: 4096, heads: 32, ffn: 14336, aliases: [meta-llama-3.1-8b, deepseek-r1-distill-llama-8b]}
  llama-3.1-70b: {layers: 80, hidden: 8192, heads: 64, ffn: 28672, aliases: [meta-llama-3.1-70b]}
  llama-3.1-405b:
    {layers: 126, hidden: 16384, heads: 128, ffn: 53248, aliases: [meta-llama-3.1-405b, llama-3-405b]}
  llama-3.2-1b: {layers: 16, hidden: 2048, heads: 32, ffn: 8192, tied_embeddings: true}
  llama-3.2-3b: {layers: 28, hidden: 3072, heads: 24, ffn: 8192, tied_embeddings: true}
  llama-3.3-70b: {layers: 80, hidden: 8192, heads: 64, ffn: 28672, aliases: [deepseek-r1-distill-llama-70b]}
