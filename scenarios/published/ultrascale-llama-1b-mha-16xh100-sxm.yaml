# Published as 621,437 tok/s. Not stated there, so assumed: interconnect, nics_per_node, network speed,
# attention, compile, recompute, overlap_data, memory_kind.
name: llama-1b-mha on 16× H100 SXM, bf16
cluster:
  gpu: h100-sxm
  nodes: 2
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: efa, speed: 100 Gb/s, nics_per_node: 32}
model:
  type: transformer
  name: llama-1b-mha
  layers: 16
  hidden: 2048
  heads: 32
  kv_heads: 32
  ffn: 8192
  vocab: 131072
  activation: swiglu
  tied_embeddings: true
training:
  seq_len: 4096
  global_batch: 256
  micro_batch: 2
  precision: bf16
  recompute: none
  gradients: fp32
parallel: {data: 16, zero: 1}
software: {stack: nanotron, attention: flash2, compile: false, overlap_data: false, overlap_tensor: false}
measured:
  step_time: 1.68734 s
  source: >-
    Hugging Face, The Ultra-Scale Playbook, 2025, as copied in github.com/vinjn/nanotron-ultrascale-playbook
    at 924e4d0
