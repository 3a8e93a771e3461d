source: Kimi K2 and Kimi Linear reports (arXiv 2507.20534, 2510.26692), and the configs that Moonshot AI publishes
common:
  {type: transformer, activation: swiglu, kv_rank: 512, head_dim: 192, rope_dim: 64, value_dim: 128, top_k: 8,
   dense_layers: 1, vocab: 163840}
models:
  kimi-k2:
    {layers: 61, hidden: 7168, heads: 64, q_rank: 1536, ffn: 2048, experts: 384, shared_ffn: 2048,
     dense_ffn: 18432, max_seq_len: 131072, quantised: fp8}
  kimi-k2.5: {base: kimi-k2, max_seq_len: 262144, quantised: int4, multimodal: true, aliases: [kimi-k2.6]}
  kimi-linear-48b-a3b:
    {layers: 27, hidden: 2304, heads: 32, ffn: 1024, experts: 256, shared_ffn: 1024, dense_ffn: 9216,
     positions: none, mixers: RRRARRRARRRARRRARRRARRRARRA, recurrence: channel-delta, state_heads: 32,
     state_head_dim: 128, state_dim: 128, max_seq_len: 1048576}
  moonlight-16b-a3b:
    {layers: 27, hidden: 2048, heads: 16, ffn: 1408, experts: 64, top_k: 6, shared_ffn: 2816, dense_ffn: 11264,
     max_seq_len: 8192, source: Liu et al. 2025 (arXiv 2502.16982)}
