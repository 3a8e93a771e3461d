source: The configs that Qwen publishes, without the multi-token-prediction layer
common:
  {type: transformer, activation: swiglu, qk_norm: true, fp32_norm: true, attention_gate: true, head_dim: 256,
   kv_heads: 2, mixers: RRRA, recurrence: delta, state_groups: 16, state_head_dim: 128, state_dim: 128,
   vocab: 248320, max_seq_len: 262144, multimodal: true}
models:
  qwen3-next-80b-a3b:
    {layers: 48, hidden: 2048, heads: 16, state_heads: 32, ffn: 512, experts: 512, top_k: 10, shared_ffn: 512,
     shared_gate: true, vocab: 151936, multimodal: false}
  qwen3.5-0.8b: {layers: 24, hidden: 1024, heads: 8, state_heads: 16, ffn: 3584, tied_embeddings: true}
  qwen3.5-2b: {layers: 24, hidden: 2048, heads: 8, state_heads: 16, ffn: 6144, tied_embeddings: true}
  qwen3.5-4b:
    {layers: 32, hidden: 2560, heads: 16, kv_heads: 4, state_heads: 32, ffn: 9216, tied_embeddings: true}
  qwen3.5-9b: {layers: 32, hidden: 4096, heads: 16, kv_heads: 4, state_heads: 32, ffn: 12288}
  qwen3.5-27b:
    {layers: 64, hidden: 5120, heads: 24, kv_heads: 4, state_heads: 48, ffn: 17408, aliases: [qwen3.6-27b]}
  qwen3.5-35b-a3b:
    {layers: 40, hidden: 2048, heads: 16, state_heads: 32, ffn: 512, experts: 256, top_k: 8, shared_ffn: 512,
     shared_gate: true, aliases: [qwen3.6-35b-a3b]}
  qwen3.5-122b-a10b:
    {layers: 48, hidden: 3072, heads: 32, state_heads: 64, ffn: 1024, experts: 256, top_k: 8, shared_ffn: 1024,
     shared_gate: true}
  qwen3.5-397b-a17b:
    {layers: 60, hidden: 4096, heads: 32, state_heads: 64, ffn: 1024, experts: 512, top_k: 10, shared_ffn: 1024,
     shared_gate: true}
