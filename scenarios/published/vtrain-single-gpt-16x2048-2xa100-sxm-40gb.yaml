# Published as 243.026 ms. Not stated there, so assumed: gpu, precision, vocab, recompute.
name: gpt-16x2048 on 2× A100 SXM 40GB, fp16
cluster: {gpu: a100-sxm-40gb, nodes: 1, gpus_per_node: 2, interconnect: nvswitch}
model:
  type: transformer
  name: gpt-16x2048
  layers: 16
  hidden: 2048
  heads: 16
  kv_heads: 16
  ffn: 8192
  vocab: 50257
  activation: gelu
  tied_embeddings: true
training: {seq_len: 1024, global_batch: 4, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 1, tensor: 2, zero: 0}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 0.243026 s
  source: KAIST vTrain, single-node validation runs, 2024, github.com/VIA-Research/vTrain at f8dda84
