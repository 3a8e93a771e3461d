# Published as 289.2G / 161.5s/it. Not stated there, so assumed: shape, memory_kind, intra.
name: qwen-72b on 4× a100-sxm-80gb, bf16, lora
cluster: {gpu: a100-sxm-80gb, nodes: 1, gpus_per_node: 4, interconnect: nvswitch, slots_per_node: 8}
model:
  type: transformer
  name: qwen-72b
  layers: 80
  hidden: 8192
  heads: 64
  kv_heads: 64
  ffn: 24576
  vocab: 152064
  activation: swiglu
  tied_embeddings: false
  qkv_bias: true
training:
  seq_len: 8192
  global_batch: 32
  micro_batch: 1
  precision: bf16
  recompute: full
  weights: bf16
  finetune: lora
  lora_rank: 64
  lora_targets: all
  lora_dropout: 0.05
parallel: {data: 4, zero: 3}
software: {stack: transformers, attention: flash2, sharding: deepspeed}
measured:
  step_time: 161.5 s
  peak_memory: 72.3 GiB
  source: Alibaba, Qwen fine-tuning profile, 2023, github.com/QwenLM/Qwen at 2df8e8a
