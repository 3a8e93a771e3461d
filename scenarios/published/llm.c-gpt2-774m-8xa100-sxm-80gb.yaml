# Published as ~1.7s/iter. Not stated there, so assumed: interconnect, precision, overlap_data.
name: gpt2-774m on 8× A100 SXM 80GB, bf16
cluster: 8xa100-sxm-80gb
model:
  type: transformer
  name: gpt2-774m
  layers: 36
  hidden: 1280
  heads: 20
  kv_heads: 20
  ffn: 5120
  vocab: 50304
  activation: gelu
  tied_embeddings: true
training: {seq_len: 1024, global_batch: 512, micro_batch: 32, precision: bf16, recompute: none}
parallel: {data: 8, zero: 1}
software: {stack: native, attention: flash2, compile: true, overlap_data: true, overlap_tensor: false}
measured:
  step_time: 1.7 s
  source: Karpathy llm.c, GPT-2 run scripts, 2024, github.com/karpathy/llm.c at f1e2ace
