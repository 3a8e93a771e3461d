# Published as 9.488 s/step. Not stated there, so assumed: layers, hidden, heads, kv_heads, ffn, vocab,
# tied_embeddings, attention, recompute, overlap_data.
name: llama-3-70b on 256× H100 SXM, fp8
cluster: 256xh100-sxm
model: llama-3-70b
training: {seq_len: 8192, global_batch: 512, micro_batch: 2, precision: fp8, recompute: full}
parallel: {data: 256, zero: 3}
software: {stack: xla, attention: flash3, compile: true, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 9.488 s
  source: NVIDIA DGX Cloud, benchmarking recipes v25.02, github.com/NVIDIA/dgxc-benchmarking at 8f5cbb3
