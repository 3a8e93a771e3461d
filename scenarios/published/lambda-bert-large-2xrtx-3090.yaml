# Published as 89.24 sequences/s. Not stated there, so assumed: attention, fused_norm, dropout, pcie.
name: bert-large on 2× rtx-3090, fp16
cluster:
  gpu: rtx-3090
  nodes: 1
  gpus_per_node: 2
  interconnect: pcie
  pcie: {generation: 4, lanes: 16}
model: {base: bert-large, masked_lm_head: false, head: span}
training:
  seq_len: 384
  global_batch: 56
  micro_batch: 28
  precision: fp16
  recompute: none
  weights: fp16
  optimizer: adam
  gradients: fp16
  dropout: true
parallel: {data: 2, zero: 0}
software: {stack: pytorch, attention: unfused, fused_norm: true}
measured:
  step_time: 0.621 s
  source: Lambda, BERT benchmarks, 2020 to 2025, github.com/lambdal/deeplearning-benchmark at aa5addb
