# Published as train_runtime 1179.0218, mem_peak_torch_mem_alloc_in_bytes 39052826624.0. Not stated there, so
# assumed: gpu variant, intra, lengths.deviation.
name: mistral-7b on 2× a100-sxm-80gb, fp16
cluster: {gpu: a100-sxm-80gb, nodes: 1, gpus_per_node: 2, interconnect: nvswitch, slots_per_node: 8}
model: mistral-7b
training:
  seq_len: 4096
  global_batch: 8
  micro_batch: 2
  precision: fp16
  recompute: full
  weights: fp16
  optimizer: adam-bf16
  packing: false
  lengths: {mean: 289, deviation: 150}
  padding_free: true
parallel: {data: 2, zero: 3}
software: {stack: transformers, attention: flash2}
measured:
  step_time: 1.17902 s
  peak_memory: 36.37 GiB
  memory_kind: allocated
  source: IBM, fms-acceleration benchmarks, 2024 to 2025, github.com/foundation-model-stack/fms-acceleration at 876e2ed
