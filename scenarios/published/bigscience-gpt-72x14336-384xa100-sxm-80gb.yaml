# Published as 117.07 s/iteration. Not stated there, so assumed: interconnect, network speed, vocab,
# precision, attention, compile, sequence, zero, recompute, overlap_tensor, overlap_data, memory_kind.
name: gpt-72x14336 on 384× A100 SXM 80GB, fp16
cluster:
  gpu: a100-sxm-80gb
  nodes: 48
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: omnipath, speed: 100 Gb/s, nics_per_node: 4}
model:
  type: transformer
  name: gpt-72x14336
  layers: 72
  hidden: 14336
  heads: 64
  kv_heads: 64
  ffn: 57344
  vocab: 250880
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 2048, micro_batch: 4, precision: fp16, recompute: full, dropout: true}
parallel: {data: 4, tensor: 8, pipeline: 12, zero: 1}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 117.07 s
  peak_memory: 49 GiB
  source: >-
    BigScience, notes on preparing the 176B model on Jean Zay, 2022,
    github.com/bigscience-workshop/bigscience at 9e64ede
