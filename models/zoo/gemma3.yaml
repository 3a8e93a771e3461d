source: Gemma 3 report (arXiv 2503.19786), and the configs that Google publishes; the text model alone
common:
  {type: transformer, activation: geglu, tied_embeddings: true, head_dim: 256, vocab: 262208,
   max_seq_len: 131072, norms_per_layer: 4, qk_norm: true, sliding_window: 1024, full_attention_every: 6,
   fp32_norm: true}
models:
  gemma-3-270m:
    {layers: 18, hidden: 640, heads: 4, kv_heads: 1, ffn: 2048, vocab: 262144, max_seq_len: 32768,
     sliding_window: 512}
  gemma-3-1b:
    {layers: 26, hidden: 1152, heads: 4, kv_heads: 1, ffn: 6912, vocab: 262144, max_seq_len: 32768,
     sliding_window: 512}
  gemma-3-4b: {layers: 34, hidden: 2560, heads: 8, kv_heads: 4, ffn: 10240, multimodal: true}
  gemma-3-12b: {layers: 48, hidden: 3840, heads: 16, kv_heads: 8, ffn: 15360, multimodal: true}
  gemma-3-27b: {layers: 62, hidden: 5376, heads: 32, kv_heads: 16, head_dim: 128, ffn: 21504, multimodal: true}
