# Published as 3504 ms. Not stated there, so assumed: gpu, attention.
name: qwen2.5-0.5b on 1× H100 SXM, bf16
cluster: 1xh100-sxm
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
  micro_batch: 32
  precision: bf16
  recompute: none
  optimizer: adam-bf16
parallel: {data: 1, zero: 1}
software: {stack: native, attention: flash3, compile: true, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 3.504 s
  source: IST Austria llmq, benchmarks, 2025-26, github.com/IST-DASLab/llmq at b77d969
