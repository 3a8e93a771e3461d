source: Qwen2.5 technical report (arXiv 2412.15115), table 1, and the configs that Qwen publishes
common: {type: transformer, activation: swiglu, qkv_bias: true, vocab: 152064, max_seq_len: 131072}
models:
  qwen2.5-0.5b:
    {layers: 24, hidden: 896, heads: 14, kv_heads: 2, ffn: 4864, vocab: 151936, tied_embeddings: true,
     max_seq_len: 32768, aliases: [qwen2-0.5b, qwen2.5-coder-0.5b]}
  qwen2.5-1.5b:
    {layers: 28, hidden: 1536, heads: 12, kv_heads: 2, ffn: 8960, vocab: 151936, tied_embeddings: true,
     aliases: [qwen2-1.5b, qwen2.5-coder-1.5b, qwen2.5-math-1.5b]}
  qwen2.5-3b:
    {layers: 36, hidden: 2048, heads: 16, kv_heads: 2, ffn: 11008, vocab: 151936, tied_embeddings: true,
     max_seq_len: 32768, aliases: [qwen2.5-coder-3b]}
  qwen2.5-7b:
    {layers: 28, hidden: 3584, heads: 28, kv_heads: 4, ffn: 18944,
     aliases: [qwen2-7b, qwen2.5-coder-7b, qwen2.5-math-7b, deepseek-r1-distill-qwen-7b]}
  qwen2.5-14b:
    {layers: 48, hidden: 5120, heads: 40, kv_heads: 8, ffn: 13824,
     aliases: [qwen2.5-coder-14b, deepseek-r1-distill-qwen-14b]}
  qwen2.5-32b:
    {layers: 64, hidden: 5120, heads: 40, kv_heads: 8, ffn: 27648,
     aliases: [qwen2.5-coder-32b, qwq-32b, deepseek-r1-distill-qwen-32b]}
  qwen2.5-72b: {layers: 80, hidden: 8192, heads: 64, kv_heads: 8, ffn: 29568, aliases: [qwen2-72b]}
  qwen2-57b-a14b:
    {layers: 28, hidden: 3584, heads: 28, kv_heads: 4, ffn: 2560, vocab: 151936, experts: 64, top_k: 8,
     shared_ffn: 20480, shared_gate: true, source: Qwen2 technical report (arXiv 2407.10671)}
  deepseek-r1-distill-qwen-1.5b: {layers: 28, hidden: 1536, heads: 12, kv_heads: 2, ffn: 8960, vocab: 151936}
  qwen1.5-moe-a2.7b:
    {layers: 24, hidden: 2048, heads: 16, ffn: 1408, vocab: 151936, experts: 60, top_k: 4, shared_ffn: 5632,
     shared_gate: true, max_seq_len: 8192, source: The config that Qwen publishes}
