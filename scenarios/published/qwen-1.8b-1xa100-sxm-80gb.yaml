# Published as 8.4G / 1.1s/it. Not stated there, so assumed: shape, memory_kind.
name: qwen-1.8b on 1× a100-sxm-80gb, bf16, lora
cluster: {gpu: a100-sxm-80gb, nodes: 1, gpus_per_node: 1}
model:
  type: transformer
  name: qwen-1.8b
  layers: 24
  hidden: 2048
  heads: 16
  kv_heads: 16
  ffn: 5504
  vocab: 151936
  activation: swiglu
  tied_embeddings: false
  qkv_bias: true
training:
  seq_len: 1024
  global_batch: 8
  micro_batch: 1
  precision: bf16
  recompute: full
  weights: bf16
  finetune: lora
  lora_rank: 64
  lora_targets: all
  lora_dropout: 0.05
parallel: {data: 1, zero: 0}
software: {stack: transformers, attention: flash2}
measured:
  step_time: 1.1 s
  peak_memory: 8.4 GiB
  source: Alibaba, Qwen fine-tuning profile, 2023, github.com/QwenLM/Qwen at 2df8e8a
