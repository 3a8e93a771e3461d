# Published as 202.332 ms. Not stated there, so assumed: gpu, precision, vocab, recompute.
name: gpt-12x2048 on 8× A100 SXM 40GB, fp16
cluster: 8xa100-sxm-40gb
model:
  type: transformer
  name: gpt-12x2048
  layers: 12
  hidden: 2048
  heads: 16
  kv_heads: 16
  ffn: 8192
  vocab: 50257
  activation: gelu
  tied_embeddings: true
training: {seq_len: 1024, global_batch: 8, micro_batch: 2, precision: fp16, recompute: full, dropout: true}
parallel: {data: 1, tensor: 8, zero: 0}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 0.202332 s
  source: KAIST vTrain, single-node validation runs, 2024, github.com/VIA-Research/vTrain at f8dda84
