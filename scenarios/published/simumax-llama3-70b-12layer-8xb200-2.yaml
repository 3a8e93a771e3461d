# Published as 409.80 ms. Not stated there, so assumed: interconnect, attention, micro_batch.
name: llama3-70b-12layer on 8× B200, bf16
cluster: 8xb200
model: {base: llama-3-70b, name: llama3-70b-12layer, layers: 12}
training: {seq_len: 4096, global_batch: 8, micro_batch: 1, precision: bf16, recompute: none, gradients: fp32}
parallel: {data: 2, tensor: 4, zero: 1, sequence: true}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: false, overlap_tensor: false}
measured:
  step_time: 0.4098 s
  peak_memory: 39.07 GiB
  memory_kind: allocated
  source: Moore Threads SimuMax, real runs on B200, 2026, github.com/MooreThreads/SimuMax at 4dcaae5
