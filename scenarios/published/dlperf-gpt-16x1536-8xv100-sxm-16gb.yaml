# Published as 593.68 ms. Not stated there, so assumed: attention, overlap_data.
name: gpt-16x1536 on 8× V100 SXM 16GB, fp16
cluster: 8xv100-sxm-16gb
model:
  type: transformer
  name: gpt-16x1536
  layers: 16
  hidden: 1536
  heads: 16
  kv_heads: 16
  ffn: 6144
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 16, micro_batch: 4, precision: fp16, recompute: full, dropout: true}
parallel: {data: 4, tensor: 2, zero: 0}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 0.59368 s
  source: OneFlow DLPerf, framework benchmarks, 2020-21, github.com/Oneflow-Inc/DLPerf at c89430b
