# Published as 27136 tokens/s/GPU. Not stated there, so assumed: layers, hidden, heads, kv_heads, ffn, vocab,
# tied_embeddings, experts, top_k, attention, zero, recompute, overlap_data.
name: qwen3-30b-a3b on 8× B200, fp8
cluster: 8xb200
model:
  type: transformer
  name: qwen3-30b-a3b
  layers: 48
  hidden: 2048
  heads: 32
  kv_heads: 4
  ffn: 768
  vocab: 151936
  activation: swiglu
  tied_embeddings: false
  head_dim: 128
  experts: 128
  top_k: 8
  balanced_routing: true
training: {seq_len: 4096, global_batch: 512, micro_batch: 4, precision: fp8, recompute: none}
parallel: {data: 8, zero: 1, expert: 8}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 9.66038 s
  source: >-
    NVIDIA Megatron Bridge, performance summary archive, github.com/NVIDIA-NeMo/Megatron-Bridge at 067f987
