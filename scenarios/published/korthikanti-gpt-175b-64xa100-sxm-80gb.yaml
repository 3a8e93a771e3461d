# Published as 13.75 s. Not stated there, so assumed: interconnect, network type, nics_per_node, network
# speed, attention, overlap_tensor.
name: gpt-175b on 64× A100 SXM 80GB, fp16
cluster: 64xa100-sxm-80gb
model:
  type: transformer
  name: gpt-175b
  layers: 96
  hidden: 12288
  heads: 96
  kv_heads: 96
  ffn: 49152
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training:
  seq_len: 2048
  global_batch: 64
  micro_batch: 1
  precision: fp16
  recompute: selective
  dropout: true
parallel: {data: 1, tensor: 8, pipeline: 8, zero: 0, chunks: 3, sequence: true}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 13.75 s
  source: >-
    Korthikanti et al., arXiv 2205.05198, table 5, 2022, as quoted in github.com/calculon-ai/calculon at
    caa4b11
