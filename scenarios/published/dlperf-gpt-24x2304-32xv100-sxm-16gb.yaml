# Published as 15331.23 ms. Not stated there, so assumed: attention, overlap_data.
name: gpt-24x2304 on 32× V100 SXM 16GB, fp16
cluster:
  gpu: v100-sxm-16gb
  nodes: 4
  gpus_per_node: 8
  interconnect: nvlink-cube
  network: {type: infiniband, speed: 100 Gb/s, nics_per_node: 1}
model:
  type: transformer
  name: gpt-24x2304
  layers: 24
  hidden: 2304
  heads: 24
  kv_heads: 24
  ffn: 9216
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 512, micro_batch: 8, precision: fp16, recompute: full, dropout: true}
parallel: {data: 2, tensor: 4, pipeline: 4, zero: 0}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 15.3312 s
  source: OneFlow DLPerf, framework benchmarks, 2020-21, github.com/Oneflow-Inc/DLPerf at c89430b
