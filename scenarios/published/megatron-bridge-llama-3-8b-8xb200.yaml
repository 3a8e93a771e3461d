# Published as 30624 tokens/s/GPU. Not stated there, so assumed: layers, hidden, heads, kv_heads, ffn, vocab,
# tied_embeddings, attention, zero, recompute, overlap_data.
name: llama-3-8b on 8× B200, fp8
cluster: 8xb200
model: llama-3-8b
training: {seq_len: 8192, global_batch: 128, micro_batch: 2, precision: fp8, recompute: none}
parallel: {data: 8, zero: 1}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 4.28004 s
  source: >-
    NVIDIA Megatron Bridge, performance summary archive, github.com/NVIDIA-NeMo/Megatron-Bridge at 067f987
