# Published as 7151 tokens/s/GPU. Not stated there, so assumed: interconnect, recompute, memory_kind.
name: llama-2-7b on 8× H100 SXM, bf16
cluster: {gpu: {base: h100-sxm, peer_bandwidth: 200 GB/s}, nodes: 1, gpus_per_node: 8, interconnect: nvswitch}
model: llama-2-7b
training: {seq_len: 4096, global_batch: 8, micro_batch: 1, precision: bf16, recompute: none}
parallel: {data: 8, zero: 3}
software: {stack: deepspeed, attention: flash2, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 0.572787 s
  peak_memory: 59 GiB
  source: BAAI FlagPerf, training results on NVIDIA GPUs, github.com/FlagOpen/FlagPerf at 1b5a030
