# Published as 11.00 s/step. Not stated there, so assumed: vocab, attention, zero.
name: llama3-405b on 576× H100 SXM, fp8
cluster: 576xh100-sxm
model:
  type: transformer
  name: llama3-405b
  layers: 126
  hidden: 16384
  heads: 128
  kv_heads: 16
  ffn: 53248
  vocab: 51200
  activation: swiglu
  tied_embeddings: false
training: {seq_len: 8192, global_batch: 252, micro_batch: 1, precision: fp8, recompute: none}
parallel: {data: 4, tensor: 8, pipeline: 9, zero: 1, chunks: 7, context: 2, sequence: true}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: true, overlap_tensor: true}
measured:
  step_time: 11 s
  source: NVIDIA DGX Cloud, benchmarking recipes v25.02, github.com/NVIDIA/dgxc-benchmarking at 8f5cbb3
