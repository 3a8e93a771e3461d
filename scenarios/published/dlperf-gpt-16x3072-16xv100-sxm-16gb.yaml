# Published as 5610.23 ms. Not stated there, so assumed: attention.
name: gpt-16x3072 on 16× V100 SXM 16GB, fp16
cluster:
  gpu: v100-sxm-16gb
  nodes: 2
  gpus_per_node: 8
  interconnect: nvlink-cube
  network: {type: infiniband, speed: 100 Gb/s, nics_per_node: 1}
model:
  type: transformer
  name: gpt-16x3072
  layers: 16
  hidden: 3072
  heads: 32
  kv_heads: 32
  ffn: 12288
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 16, micro_batch: 16, precision: fp16, recompute: full, dropout: true}
parallel: {data: 1, tensor: 16, zero: 0}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 5.61023 s
  source: OneFlow DLPerf, framework benchmarks, 2020-21, github.com/Oneflow-Inc/DLPerf at c89430b
