source: SmolLM2 report (arXiv 2502.02737), and the configs that Hugging Face publishes
common: {type: transformer, activation: swiglu, tied_embeddings: true, vocab: 49152, max_seq_len: 8192}
models:
  smollm2-135m: {layers: 30, hidden: 576, heads: 9, kv_heads: 3, ffn: 1536}
  smollm2-360m: {layers: 32, hidden: 960, heads: 15, kv_heads: 5, ffn: 2560}
  smollm2-1.7b: {layers: 24, hidden: 2048, heads: 32, ffn: 8192}
  smollm3-3b: {layers: 36, hidden: 2048, heads: 16, kv_heads: 4, ffn: 11008, vocab: 128256, max_seq_len: 65536}
