source: The configs that Meta publishes
common: {type: transformer, activation: swiglu, kv_heads: 8, multimodal: true}
models:
  llama-3.2-11b-vision:
    {base: llama-3.1-8b, layers: 40,
     note: &image The layers that attend to an image are simulated as attending to the text.}
  llama-3.2-90b-vision: {base: llama-3.1-70b, layers: 100, note: *image}
  llama-4-scout:
    {layers: 48, hidden: 5120, heads: 40, qk_norm: true, ffn: 8192, experts: 16, top_k: 1, shared_ffn: 8192,
     sliding_window: 8192, full_attention_every: 4, vocab: 202048, max_seq_len: 10485760,
     aliases: [llama-4-scout-17b-16e],
     note: Attention in chunks is simulated as a sliding window of the chunk's size.}
  llama-4-maverick:
    {base: llama-4-scout, qk_norm: false, experts: 128, feed_forwards: DE, dense_ffn: 16384,
     max_seq_len: 1048576, aliases: [llama-4-maverick-17b-128e]}
