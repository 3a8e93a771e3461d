source: The configs that NVIDIA publishes, without the multi-token-prediction layer
common:
  {type: transformer, activation: relu, norm: rms, positions: none, qkv_bias: false, output_bias: false,
   mlp_bias: false, tied_embeddings: false, head_dim: 128, recurrence: mamba2, state_head_dim: 64,
   state_groups: 8, vocab: 131072, fp32_loss: true}
models:
  nemotron-h-56b:
    {layers: 118, hidden: 8192, heads: 64, kv_heads: 8, ffn: 32768, state_heads: 256, state_dim: 256,
     max_seq_len: 8192, aliases: [nemotron-h-56b-8k],
     mixers:
       "R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-R-",
     feed_forwards:
       "-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F--F-F-F-F-F-F"}
  nemotron-3-nano-30b-a3b:
    {layers: 52, hidden: 2688, heads: 32, kv_heads: 2, ffn: 1856, experts: 128, top_k: 6, shared_ffn: 3712,
     state_heads: 64, state_dim: 128, max_seq_len: 262144, aliases: [nvidia-nemotron-3-nano-30b-a3b],
     mixers: "R-R-RA-R-R-RA-R-R-RA-R-R-RA-R-R-RA-R-R-R-RA-R-R-R-R-",
     feed_forwards: "-E-E--E-E-E--E-E-E--E-E-E--E-E-E--E-E-E-E--E-E-E-E-E"}
  nemotron-3-super-120b-a12b:
    {layers: 88, hidden: 4096, heads: 32, kv_heads: 2, ffn: 2688, experts: 512, top_k: 22, shared_ffn: 5376,
     expert_rank: 1024, state_heads: 128, state_dim: 128, max_seq_len: 262144,
     aliases: [nvidia-nemotron-3-super-120b-a12b],
     mixers: "R-R-R-RA-R-R-R-RA-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-R-RA-R-R-R-RA-R-R-R-R-",
     feed_forwards: "-E-E-E--E-E-E-E--E-E-E-E--E-E-E-E-E--E-E-E-E-E--E-E-E-E-E--E-E-E-E-E--E-E-E-E--E-E-E-E-E"}
