# Published as 228.686 ms. Not stated there, so assumed: gpu, precision, vocab, recompute.
name: gpt-12x1024 on 4× A100 SXM 40GB, fp16
cluster: {gpu: a100-sxm-40gb, nodes: 1, gpus_per_node: 4, interconnect: nvswitch}
model:
  type: transformer
  name: gpt-12x1024
  layers: 12
  hidden: 1024
  heads: 16
  kv_heads: 16
  ffn: 4096
  vocab: 50257
  activation: gelu
  tied_embeddings: true
training: {seq_len: 1024, global_batch: 32, micro_batch: 4, precision: fp16, recompute: full, dropout: true}
parallel: {data: 2, pipeline: 2, zero: 0}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 0.228686 s
  source: KAIST vTrain, single-node validation runs, 2024, github.com/VIA-Research/vTrain at f8dda84
