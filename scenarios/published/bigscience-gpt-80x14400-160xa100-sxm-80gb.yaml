# Published as 430.21 s/iteration. Not stated there, so assumed: interconnect, network speed, vocab,
# attention, compile, sequence, recompute, overlap_tensor, overlap_data, memory_kind.
name: gpt-80x14400 on 160× A100 SXM 80GB, fp16
cluster:
  gpu: a100-sxm-80gb
  nodes: 20
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: omnipath, speed: 100 Gb/s, nics_per_node: 4}
model:
  type: transformer
  name: gpt-80x14400
  layers: 80
  hidden: 14400
  heads: 96
  kv_heads: 96
  ffn: 57600
  vocab: 250880
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 2048, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 2, tensor: 8, pipeline: 10, zero: 1}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 430.21 s
  peak_memory: 51 GiB
  source: >-
    BigScience, notes on preparing the 176B model on Jean Zay, 2022,
    github.com/bigscience-workshop/bigscience at 9e64ede
