# Published as 68.13 sequences/s. Not stated there, so assumed: attention, fused_norm, dropout.
name: bert-large on 1× rtx-a6000, fp16
cluster: {gpu: rtx-a6000, nodes: 1, gpus_per_node: 1}
model: {base: bert-large, masked_lm_head: false, head: span}
training:
  seq_len: 384
  global_batch: 64
  micro_batch: 64
  precision: fp16
  recompute: none
  weights: fp16
  optimizer: adam
  gradients: fp16
  dropout: true
parallel: {data: 1, zero: 0}
software: {stack: pytorch, attention: unfused, fused_norm: true}
measured:
  step_time: 0.926 s
  source: Lambda, BERT benchmarks, 2020 to 2025, github.com/lambdal/deeplearning-benchmark at aa5addb
