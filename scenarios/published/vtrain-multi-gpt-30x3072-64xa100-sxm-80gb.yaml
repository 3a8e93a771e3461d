# Published as 5618 ms. Not stated there, so assumed: gpu, precision, vocab, recompute.
name: gpt-30x3072 on 64× A100 SXM 80GB, fp16
cluster:
  gpu: a100-sxm-80gb
  nodes: 8
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 4}
model:
  type: transformer
  name: gpt-30x3072
  layers: 30
  hidden: 3072
  heads: 32
  kv_heads: 32
  ffn: 12288
  vocab: 50257
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 512, micro_batch: 4, precision: fp16, recompute: full, dropout: true}
parallel: {data: 8, tensor: 8, zero: 0}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 5.618 s
  source: KAIST vTrain, multi-node validation runs, 2024, github.com/VIA-Research/vTrain at f8dda84
