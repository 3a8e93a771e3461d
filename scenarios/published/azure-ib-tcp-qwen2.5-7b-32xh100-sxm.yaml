# Published as 262201 tokens/s.
name: qwen2.5-7b on 32× h100-sxm, bf16
cluster:
  gpu: h100-sxm
  nodes: 4
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 8}
model: qwen2.5-7b
training:
  seq_len: 2048
  global_batch: 64
  micro_batch: 2
  precision: bf16
  recompute: full
  weights: bf16
  optimizer: adam-bf16
parallel: {data: 32, zero: 3}
software: {stack: pytorch, attention: flash2}
measured:
  step_time: 0.499891 s
  source: Jingchao Zhang, InfiniBand and Ethernet on Azure, 2026, github.com/JingchaoZhang/JingchaoZhang.github.io at 3113083
