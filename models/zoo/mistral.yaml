source: Jiang et al. 2023 and 2024 (arXiv 2310.06825, 2401.04088), and the configs that Mistral AI publishes
common: {type: transformer, activation: swiglu, kv_heads: 8, vocab: 32000, max_seq_len: 32768}
models:
  mistral-7b:
    {layers: 32, hidden: 4096, heads: 32, ffn: 14336, sliding_window: 4096, aliases: [mistral-7b-v0.1]}
  mistral-7b-v0.2: {layers: 32, hidden: 4096, heads: 32, ffn: 14336}
  mistral-7b-v0.3: {layers: 32, hidden: 4096, heads: 32, ffn: 14336, vocab: 32768}
  mistral-nemo-12b:
    {layers: 40, hidden: 5120, heads: 32, head_dim: 128, ffn: 14336, vocab: 131072, max_seq_len: 131072,
     aliases: [mistral-nemo, mistral-nemo-2407]}
  mistral-small-24b:
    {layers: 40, hidden: 5120, heads: 32, head_dim: 128, ffn: 32768, vocab: 131072,
     aliases: [mistral-small-24b-2501, magistral-small-2506, devstral-small-2507]}
  mistral-large-123b:
    {layers: 88, hidden: 12288, heads: 96, ffn: 28672, vocab: 32768, max_seq_len: 131072,
     aliases: [mistral-large-2407, mistral-large-2411]}
  mixtral-8x7b:
    {layers: 32, hidden: 4096, heads: 32, ffn: 14336, experts: 8, top_k: 2, aliases: [mixtral-8x7b-v0.1]}
  mixtral-8x22b:
    {layers: 56, hidden: 6144, heads: 48, ffn: 16384, experts: 8, top_k: 2, max_seq_len: 65536,
     aliases: [mixtral-8x22b-v0.1]}
  mistral-small-4-119b:
    {layers: 36, hidden: 4096, heads: 32, kv_heads: 32, q_rank: 1024, kv_rank: 256, head_dim: 128, rope_dim: 64,
     ffn: 2048, experts: 128, top_k: 4, shared_ffn: 2048, vocab: 131072, max_seq_len: 1048576, multimodal: true,
     aliases: [mistral-small-4-119b-2603], source: The defaults of Mistral4Config in Transformers}
