# Published as 4067922 tokens/s. Not stated there, so assumed: interconnect, nics_per_node, network speed,
# attention, compile, overlap_data.
name: mpt-125m on 32× A100 SXM 40GB, bf16
cluster:
  gpu: a100-sxm-40gb
  nodes: 4
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: roce, speed: 200 Gb/s, nics_per_node: 8}
model:
  type: transformer
  name: mpt-125m
  layers: 12
  hidden: 768
  heads: 12
  kv_heads: 12
  ffn: 3072
  vocab: 50368
  activation: gelu
  tied_embeddings: true
training:
  seq_len: 2048
  global_batch: 832
  micro_batch: 26
  precision: bf16
  recompute: none
  gradients: bf16
parallel: {data: 32, zero: 3}
software: {stack: pytorch, attention: flash1, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 0.418871 s
  source: MosaicML, llm-foundry training benchmarks, 2023-24, github.com/mosaicml/llm-foundry at 8c8dd48
