# Published as 10894207 tokens/s. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention, compile, overlap_data.
name: mpt-1b on 256× H100 SXM, bf16
cluster: 256xh100-sxm
model:
  type: transformer
  name: mpt-1b
  layers: 24
  hidden: 2048
  heads: 16
  kv_heads: 16
  ffn: 8192
  vocab: 50368
  activation: gelu
  tied_embeddings: true
training:
  seq_len: 2048
  global_batch: 3072
  micro_batch: 12
  precision: bf16
  recompute: none
  gradients: fp32
parallel: {data: 256, zero: 2}
software: {stack: pytorch, attention: flash2, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 0.577505 s
  source: MosaicML, llm-foundry training benchmarks, 2023-24, github.com/mosaicml/llm-foundry at 8c8dd48
