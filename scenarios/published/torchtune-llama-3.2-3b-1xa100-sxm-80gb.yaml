# Published as 9174 tokens/s. Not stated there, so assumed: gpu, attention.
name: llama-3.2-3b on 1× A100 SXM 80GB, bf16
cluster: 1xa100-sxm-80gb
model: llama-3.2-3b
training:
  seq_len: 4096
  global_batch: 2
  micro_batch: 2
  precision: bf16
  recompute: none
  optimizer: adam-bf16
parallel: {data: 1, zero: 0}
software:
  stack: pytorch
  attention: flash2
  compile: true
  overlap_data: true
  overlap_tensor: false
  chunked_loss: true
measured:
  step_time: 0.892958 s
  peak_memory: 42.9 GiB
  memory_kind: allocated
  source: Meta torchtune, README, 2024, github.com/pytorch/torchtune at bd2a0fc
