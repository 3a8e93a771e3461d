source: DeepSeek-V3 report (arXiv 2412.19437), section 4.2, without the multi-token-prediction module
common:
  {type: transformer, activation: swiglu, kv_rank: 512, head_dim: 192, rope_dim: 64, value_dim: 128,
   max_seq_len: 163840}
models:
  deepseek-v3:
    {layers: 61, hidden: 7168, heads: 128, q_rank: 1536, ffn: 2048, experts: 256, top_k: 8, shared_ffn: 2048,
     dense_layers: 3, dense_ffn: 18432, vocab: 129280,
     quantised: fp8, aliases: [deepseek-v3-671b, deepseek-r1, deepseek-v3-0324, deepseek-r1-0528, deepseek-v3.1]}
  deepseek-v2-lite:
    {layers: 27, hidden: 2048, heads: 16, ffn: 1408, experts: 64, top_k: 6, shared_ffn: 2816, dense_layers: 1,
     dense_ffn: 10944, vocab: 102400, source: "DeepSeek-V2 report (arXiv 2405.04434), appendix B"}
  deepseek-v3.2:
    {base: deepseek-v3, other_weights: 13959424, source: The config that DeepSeek publishes,
     note: "Sparse attention is simulated as dense, which overstates its cost beyond 2,048 tokens."}
