# Published as 7285 ms. Not stated there, so assumed: interconnect, attention, overlap_data.
name: qwen2.5-1.5b on 4× RTX 4090, fp8
cluster: 4xrtx-4090
model:
  type: transformer
  name: qwen2.5-1.5b
  layers: 28
  hidden: 1536
  heads: 12
  kv_heads: 2
  ffn: 8960
  vocab: 151936
  activation: swiglu
  tied_embeddings: true
training:
  seq_len: 1024
  global_batch: 512
  micro_batch: 8
  precision: fp8
  recompute: none
  optimizer: adam-bf16
parallel: {data: 4, zero: 1}
software:
  stack: native
  attention: flash2
  compile: true
  overlap_data: true
  overlap_tensor: false
  chunked_loss: true
measured:
  step_time: 7.285 s
  source: IST Austria llmq, benchmarks, 2025-26, github.com/IST-DASLab/llmq at b77d969
