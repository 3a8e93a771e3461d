# Published as 49.05 s. Not stated there, so assumed: interconnect, network type, nics_per_node, network
# speed, attention, overlap_tensor.
name: gpt-530b on 280× A100 SXM 80GB, fp16
cluster: 280xa100-sxm-80gb
model:
  type: transformer
  name: gpt-530b
  layers: 105
  hidden: 20480
  heads: 128
  kv_heads: 128
  ffn: 81920
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 280, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 1, tensor: 8, pipeline: 35, zero: 0, chunks: 3}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 49.05 s
  source: >-
    Korthikanti et al., arXiv 2205.05198, table 5, 2022, as quoted in github.com/calculon-ai/calculon at
    caa4b11
