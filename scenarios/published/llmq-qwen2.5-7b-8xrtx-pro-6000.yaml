# Published as 5734 ms. Not stated there, so assumed: interconnect, attention, overlap_data.
name: qwen2.5-7b on 8× RTX PRO 6000, fp8
cluster: 8xrtx-pro-6000
model:
  type: transformer
  name: qwen2.5-7b
  layers: 28
  hidden: 3584
  heads: 28
  kv_heads: 4
  ffn: 18944
  vocab: 151936
  activation: swiglu
  tied_embeddings: false
training:
  seq_len: 1024
  global_batch: 512
  micro_batch: 16
  precision: fp8
  recompute: none
  optimizer: adam-bf16
parallel: {data: 8, zero: 1}
software:
  stack: native
  attention: flash2
  compile: true
  overlap_data: true
  overlap_tensor: false
  chunked_loss: true
measured:
  step_time: 5.734 s
  source: IST Austria llmq, benchmarks, 2025-26, github.com/IST-DASLab/llmq at b77d969
