# Published as 437 s for 1024 samples. Not stated there, so assumed: layers, hidden, heads, kv_heads, ffn,
# vocab, tied_embeddings, precision, overlap_data, lora_rank.
name: llama-2-7b on 2× RTX 4090, bf16, lora
cluster: 2xrtx-4090
model: llama-2-7b
training:
  seq_len: 2048
  global_batch: 8
  micro_batch: 4
  precision: bf16
  recompute: full
  finetune: lora
  lora_rank: 64
parallel: {data: 2, zero: 0}
software: {stack: pytorch, attention: flash2, compile: false, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 3.41406 s
  peak_memory: 22.04 GiB
  source: Answer.AI, FSDP and QLoRA benchmarks, 2024, github.com/AnswerDotAI/fsdp_qlora at 05ed9f2
