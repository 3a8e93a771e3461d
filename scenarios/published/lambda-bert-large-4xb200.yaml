# Published as 1981.27 sequences/s. Not stated there, so assumed: attention, fused_norm, dropout.
name: bert-large on 4× b200, fp16
cluster: {gpu: b200, nodes: 1, gpus_per_node: 4, interconnect: nvswitch, slots_per_node: 8}
model: {base: bert-large, masked_lm_head: false, head: span}
training:
  seq_len: 384
  global_batch: 1024
  micro_batch: 256
  precision: fp16
  recompute: none
  weights: fp16
  optimizer: adam
  gradients: fp16
  dropout: true
parallel: {data: 4, zero: 0}
software: {stack: pytorch, attention: unfused, fused_norm: true}
measured:
  step_time: 0.469 s
  source: Lambda, BERT benchmarks, 2020 to 2025, github.com/lambdal/deeplearning-benchmark at aa5addb
