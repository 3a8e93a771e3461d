# Published as train_runtime 534.9538, mem_peak_torch_mem_alloc_in_bytes 72434837504.0. Not stated there, so
# assumed: gpu variant.
name: mistral-7b on 1× a100-sxm-80gb, bf16
cluster: {gpu: a100-sxm-80gb, nodes: 1, gpus_per_node: 1}
model: mistral-7b
training:
  seq_len: 4096
  global_batch: 4
  micro_batch: 4
  precision: bf16
  recompute: full
  weights: bf16
  optimizer: adam-bf16
  packing: true
parallel: {data: 1, zero: 0}
software: {stack: transformers, attention: flash2}
measured:
  step_time: 5.34954 s
  peak_memory: 67.46 GiB
  memory_kind: allocated
  source: IBM, fms-acceleration benchmarks, 2024 to 2025, github.com/foundation-model-stack/fms-acceleration at 876e2ed
