# Published as 128 tokens/s/GPU. Not stated there, so assumed: network type, attention, chunks,
# sequence, micro_batch.
name: llama-3.1-405b on 512× H100 SXM, fp8
cluster:
  gpu: {base: h100-sxm, memory: 96 GiB, memory_bandwidth: 2.4 TB/s, power_limit: 500 W}
  nodes: 64
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: roce, speed: 400 Gb/s, nics_per_node: 8}
model: llama-3.1-405b
training: {seq_len: 8192, global_batch: 256, micro_batch: 4, precision: fp8, recompute: full}
parallel: {data: 8, tensor: 8, pipeline: 8, zero: 3, chunks: 2, sequence: true}
software: {stack: pytorch, attention: flash2, compile: true, overlap_data: true, overlap_tensor: true}
measured:
  step_time: 32 s
  peak_memory: 72.7 GiB
  source: Meta torchtitan, Llama 3 benchmarks, 2024-25, github.com/pytorch/torchtitan at b5bcd76
