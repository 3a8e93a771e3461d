# Published as 94.42 s. Not stated there, so assumed: interconnect, network type, nics_per_node, network
# speed, attention, overlap_tensor.
name: gpt-1t on 512× A100 SXM 80GB, fp16
cluster: 512xa100-sxm-80gb
model:
  type: transformer
  name: gpt-1t
  layers: 128
  hidden: 25600
  heads: 160
  kv_heads: 160
  ffn: 102400
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 512, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 1, tensor: 8, pipeline: 64, zero: 0}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 94.42 s
  source: >-
    Korthikanti et al., arXiv 2205.05198, table 5, 2022, as quoted in github.com/calculon-ai/calculon at
    caa4b11
