# Published as 653 tokens/s. Not stated there, so assumed: gpu, interconnect, attention, zero, recompute,
# overlap_data, lora_rank, memory_kind.
name: llama-3.1-405b on 8× A100 SXM 80GB, bf16, qlora
cluster: 8xa100-sxm-80gb
model: llama-3.1-405b
training:
  seq_len: 2048
  global_batch: 16
  micro_batch: 2
  precision: bf16
  recompute: full
  finetune: qlora
  lora_rank: 16
parallel: {data: 8, zero: 3}
software:
  stack: pytorch
  attention: flash2
  compile: true
  overlap_data: true
  overlap_tensor: false
  chunked_loss: true
measured:
  step_time: 50.1807 s
  peak_memory: 44.8 GiB
  memory_kind: allocated
  source: Meta torchtune, README, 2024, github.com/pytorch/torchtune at bd2a0fc
