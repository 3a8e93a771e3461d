# Published as train_runtime 1914.3344, mem_peak_torch_mem_alloc_in_bytes 60306944512.0. Not stated there, so
# assumed: gpu variant, intra, weights.
name: llama-3-8b on 4× a100-sxm-80gb, bf16
cluster: {gpu: a100-sxm-80gb, nodes: 1, gpus_per_node: 4, interconnect: nvswitch, slots_per_node: 8}
model: llama-3-8b
training:
  seq_len: 4096
  global_batch: 64
  micro_batch: 16
  precision: bf16
  recompute: full
  weights: fp32
  optimizer: adam
  packing: true
parallel: {data: 4, zero: 3}
software: {stack: transformers, attention: flash2, liger: true}
measured:
  step_time: 19.1433 s
  peak_memory: 56.17 GiB
  memory_kind: allocated
  source: IBM, fms-acceleration benchmarks, 2024 to 2025, github.com/foundation-model-stack/fms-acceleration at 876e2ed
