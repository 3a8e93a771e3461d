# Published as 14.61 s/step. Not stated there, so assumed: vocab, attention, zero.
name: llama-3-70b on 64× H100 SXM, bf16
cluster: 64xh100-sxm
model: llama-3-70b
training: {seq_len: 8192, global_batch: 128, micro_batch: 1, precision: bf16, recompute: none}
parallel: {data: 2, tensor: 4, pipeline: 4, zero: 1, chunks: 5, context: 2, sequence: true}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: true, overlap_tensor: true}
measured:
  step_time: 14.61 s
  source: NVIDIA DGX Cloud, benchmarking recipes v25.02, github.com/NVIDIA/dgxc-benchmarking at 8f5cbb3
