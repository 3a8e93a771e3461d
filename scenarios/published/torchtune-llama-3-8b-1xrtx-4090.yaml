# Published as 2413 tokens/s. Not stated there, so assumed: attention, recompute, lora_rank, memory_kind.
name: llama-3-8b on 1× RTX 4090, bf16, qlora
cluster: 1xrtx-4090
model: llama-3-8b
training:
  seq_len: 2048
  global_batch: 2
  micro_batch: 2
  precision: bf16
  recompute: full
  finetune: qlora
  lora_rank: 8
parallel: {data: 1, zero: 0}
software:
  stack: pytorch
  attention: flash2
  compile: true
  overlap_data: true
  overlap_tensor: false
  chunked_loss: true
measured:
  step_time: 1.69747 s
  peak_memory: 7.4 GiB
  memory_kind: allocated
  source: Meta torchtune, README, 2024, github.com/pytorch/torchtune at bd2a0fc
