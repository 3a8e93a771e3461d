# Published as 401 ms. Not stated there, so assumed: gpu, interconnect, attention, overlap_data.
name: qwen2.5-0.5b on 8× H100 SXM, fp8
cluster: 8xh100-sxm
model:
  type: transformer
  name: qwen2.5-0.5b
  layers: 24
  hidden: 896
  heads: 14
  kv_heads: 2
  ffn: 4864
  vocab: 151936
  activation: swiglu
  tied_embeddings: true
training:
  seq_len: 1024
  global_batch: 512
  micro_batch: 64
  precision: fp8
  recompute: none
  optimizer: adam-bf16
parallel: {data: 8, zero: 1}
software: {stack: native, attention: flash3, compile: true, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 0.401 s
  source: IST Austria llmq, benchmarks, 2025-26, github.com/IST-DASLab/llmq at b77d969
