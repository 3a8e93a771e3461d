# Published as 5,605 tokens/s/GPU. Not stated there, so assumed: network type, attention.
name: llama-3-8b on 128× H100 SXM, bf16
cluster:
  gpu: {base: h100-sxm, memory: 96 GiB, memory_bandwidth: 2.4 TB/s, power_limit: 500 W}
  nodes: 16
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: roce, speed: 400 Gb/s, nics_per_node: 8}
model: llama-3-8b
training: {seq_len: 8192, global_batch: 256, micro_batch: 2, precision: bf16, recompute: per-op}
parallel: {data: 128, zero: 3}
software: {stack: pytorch, attention: flash2, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 2.9231 s
  peak_memory: 67 GiB
  source: Meta torchtitan, Llama 3 benchmarks, 2024-25, github.com/pytorch/torchtitan at b5bcd76
