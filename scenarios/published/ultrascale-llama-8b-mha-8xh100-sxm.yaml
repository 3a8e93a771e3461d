# Published as 60,026 tok/s. Not stated there, so assumed: interconnect, attention, compile, recompute,
# overlap_data, memory_kind.
name: llama-8b-mha on 8× H100 SXM, bf16
cluster: 8xh100-sxm
model:
  type: transformer
  name: llama-8b-mha
  layers: 32
  hidden: 4096
  heads: 32
  kv_heads: 32
  ffn: 14336
  vocab: 131072
  activation: swiglu
  tied_embeddings: false
training:
  seq_len: 4096
  global_batch: 256
  micro_batch: 1
  precision: bf16
  recompute: none
  gradients: fp32
parallel: {data: 2, pipeline: 4, zero: 1}
software: {stack: nanotron, attention: flash2, compile: false, overlap_data: false, overlap_tensor: false}
measured:
  step_time: 17.4687 s
  source: >-
    Hugging Face, The Ultra-Scale Playbook, 2025, as copied in github.com/vinjn/nanotron-ultrascale-playbook
    at 924e4d0
