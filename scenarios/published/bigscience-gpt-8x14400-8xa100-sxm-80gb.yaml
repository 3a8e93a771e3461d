# Published as 769.99 s/iteration. Not stated there, so assumed: interconnect, vocab, attention, compile,
# sequence, recompute, overlap_tensor, memory_kind.
name: gpt-8x14400 on 8× A100 SXM 80GB, fp16
cluster: 8xa100-sxm-80gb
model:
  type: transformer
  name: gpt-8x14400
  layers: 8
  hidden: 14400
  heads: 32
  kv_heads: 32
  ffn: 57600
  vocab: 250880
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 2048, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 1, tensor: 8, zero: 1}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 769.99 s
  peak_memory: 67 GiB
  source: >-
    BigScience, notes on preparing the 176B model on Jean Zay, 2022,
    github.com/bigscience-workshop/bigscience at 9e64ede
