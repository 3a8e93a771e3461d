# Published as 18710 tokens/s. Not stated there, so assumed: network speed.
name: qwen2.5-7b on 64× h100-sxm, bf16
cluster:
  gpu: h100-sxm
  nodes: 8
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: ethernet, speed: 45 Gb/s, nics_per_node: 1}
model: qwen2.5-7b
training:
  seq_len: 2048
  global_batch: 128
  micro_batch: 2
  precision: bf16
  recompute: full
  weights: bf16
  optimizer: adam-bf16
parallel: {data: 64, zero: 3}
software: {stack: pytorch, attention: flash2}
measured:
  step_time: 14.0109 s
  source: Jingchao Zhang, InfiniBand and Ethernet on Azure, 2026, github.com/JingchaoZhang/JingchaoZhang.github.io at 3113083
