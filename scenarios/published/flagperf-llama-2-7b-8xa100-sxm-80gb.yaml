# Published as 4062 tokens/s/GPU. Not stated there, so assumed: interconnect, recompute, memory_kind.
name: llama-2-7b on 8× A100 SXM 80GB, bf16
cluster:
  gpu: {base: a100-sxm-80gb, peer_bandwidth: 200 GB/s}
  nodes: 1
  gpus_per_node: 8
  interconnect: nvswitch
model: llama-2-7b
training: {seq_len: 2048, global_batch: 1536, micro_batch: 3, precision: bf16, recompute: none}
parallel: {data: 8, zero: 3}
software: {stack: deepspeed, attention: flash2, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 96.8035 s
  peak_memory: 70 GiB
  source: BAAI FlagPerf, training results on NVIDIA GPUs, github.com/FlagOpen/FlagPerf at 1b5a030
