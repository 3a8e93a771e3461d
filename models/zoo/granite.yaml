source: IBM's Granite 3.3 and 4.0 model cards
common: {type: transformer, activation: swiglu, layers: 40, tied_embeddings: true, max_seq_len: 131072}
models:
  granite-3.3-2b: {hidden: 2048, heads: 32, kv_heads: 8, ffn: 8192, vocab: 49159}
  granite-3.3-8b: {hidden: 4096, heads: 32, kv_heads: 8, ffn: 12800, vocab: 49159}
  granite-4.0-h-micro:
    {hidden: 2048, heads: 32, kv_heads: 8, ffn: 8192, vocab: 100352, positions: none, mixers: RRRRRARRRR,
     recurrence: mamba2, state_heads: 64, state_head_dim: 64, state_dim: 128}
  granite-4.0-h-tiny:
    {base: granite-4.0-h-micro, hidden: 1536, heads: 12, kv_heads: 4, state_heads: 48, ffn: 512, experts: 64,
     top_k: 6, shared_ffn: 1024}
  granite-4.0-h-small:
    {base: granite-4.0-h-micro, hidden: 4096, state_heads: 128, ffn: 768, experts: 72, top_k: 10,
     shared_ffn: 1536}
