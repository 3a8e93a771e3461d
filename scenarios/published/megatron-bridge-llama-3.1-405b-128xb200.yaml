# Published as 661 tokens/s/GPU. Not stated there, so assumed: network type, nics_per_node, network speed,
# layers, hidden, heads, kv_heads, ffn, vocab, tied_embeddings, attention, sequence, zero, recompute,
# overlap_tensor, overlap_data.
name: llama-3.1-405b on 128× B200, fp8
cluster: 128xb200
model: llama-3.1-405b
training: {seq_len: 8192, global_batch: 64, micro_batch: 1, precision: fp8, recompute: none}
parallel: {data: 2, tensor: 4, pipeline: 8, zero: 1, chunks: 8, context: 2, sequence: true}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: true, overlap_tensor: true}
measured:
  step_time: 6.19667 s
  source: >-
    NVIDIA Megatron Bridge, performance summary archive, github.com/NVIDIA-NeMo/Megatron-Bridge at 067f987
