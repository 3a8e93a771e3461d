# Published as 650264 tokens/s. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention, compile, overlap_data.
name: mpt-13b on 128× H100 SXM, bf16
cluster: 128xh100-sxm
model:
  type: transformer
  name: mpt-13b
  layers: 40
  hidden: 5120
  heads: 40
  kv_heads: 40
  ffn: 20480
  vocab: 50368
  activation: gelu
  tied_embeddings: true
training:
  seq_len: 2048
  global_batch: 2048
  micro_batch: 16
  precision: bf16
  recompute: full
  gradients: fp32
parallel: {data: 128, zero: 3}
software: {stack: pytorch, attention: flash2, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 6.45016 s
  source: MosaicML, llm-foundry training benchmarks, 2023-24, github.com/mosaicml/llm-foundry at 8c8dd48
