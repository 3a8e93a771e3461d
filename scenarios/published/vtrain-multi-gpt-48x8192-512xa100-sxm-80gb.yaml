# Published as 13875.5 ms. Not stated there, so assumed: gpu, precision, vocab, recompute.
name: gpt-48x8192 on 512× A100 SXM 80GB, fp16
cluster:
  gpu: a100-sxm-80gb
  nodes: 64
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 4}
model:
  type: transformer
  name: gpt-48x8192
  layers: 48
  hidden: 8192
  heads: 64
  kv_heads: 64
  ffn: 32768
  vocab: 50257
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 1536, micro_batch: 2, precision: fp16, recompute: full, dropout: true}
parallel: {data: 32, tensor: 4, pipeline: 4, zero: 0}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 13.8755 s
  source: KAIST vTrain, multi-node validation runs, 2024, github.com/VIA-Research/vTrain at f8dda84
