# Published as 548 tokens/s/GPU. Not stated there, so assumed: attention.
name: llama-3-8b on 8× H100 SXM, fp8
cluster:
  gpu: {base: h100-sxm, memory: 96 GiB, memory_bandwidth: 2.4 TB/s, power_limit: 500 W}
  nodes: 1
  gpus_per_node: 8
  interconnect: nvswitch
model: llama-3-8b
training: {seq_len: 262144, global_batch: 1, micro_batch: 1, precision: fp8, recompute: full}
parallel: {data: 1, zero: 3, context: 8}
software: {stack: pytorch, attention: flash2, compile: true, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 59.7956 s
  peak_memory: 84.5 GiB
  source: Meta torchtitan, Llama 3 benchmarks, 2024-25, github.com/pytorch/torchtitan at b5bcd76
