# Published as 907.30 ms. Not stated there, so assumed: interconnect, attention, micro_batch.
name: llama3-405b-4layer on 8× B200, bf16
cluster: 8xb200
model:
  type: transformer
  name: llama3-405b-4layer
  layers: 4
  hidden: 16384
  heads: 128
  kv_heads: 16
  ffn: 53248
  vocab: 128256
  activation: swiglu
  tied_embeddings: false
training: {seq_len: 4096, global_batch: 16, micro_batch: 1, precision: bf16, recompute: none, gradients: fp32}
parallel: {data: 4, tensor: 2, zero: 1, sequence: true}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: false, overlap_tensor: false}
measured:
  step_time: 0.9073 s
  peak_memory: 81.59 GiB
  memory_kind: allocated
  source: Moore Threads SimuMax, real runs on B200, 2026, github.com/MooreThreads/SimuMax at 4dcaae5
