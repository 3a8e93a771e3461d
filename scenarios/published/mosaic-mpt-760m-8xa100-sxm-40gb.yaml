# Published as 241389 tokens/s. Not stated there, so assumed: interconnect, attention, compile, overlap_data.
name: mpt-760m on 8× A100 SXM 40GB, bf16
cluster: 8xa100-sxm-40gb
model:
  type: transformer
  name: mpt-760m
  layers: 24
  hidden: 1536
  heads: 12
  kv_heads: 12
  ffn: 6144
  vocab: 50368
  activation: gelu
  tied_embeddings: true
training:
  seq_len: 2048
  global_batch: 384
  micro_batch: 12
  precision: bf16
  recompute: none
  gradients: bf16
parallel: {data: 8, zero: 3}
software: {stack: pytorch, attention: flash1, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 3.25794 s
  source: MosaicML, llm-foundry training benchmarks, 2023-24, github.com/mosaicml/llm-foundry at 8c8dd48
