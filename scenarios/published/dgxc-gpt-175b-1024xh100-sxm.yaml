# Published as 8.453 s/step. Not stated there, so assumed: vocab, tied_embeddings, attention, zero.
name: gpt-175b on 1024× H100 SXM, bf16
cluster: 1024xh100-sxm
model:
  type: transformer
  name: gpt-175b
  layers: 96
  hidden: 12288
  heads: 96
  kv_heads: 96
  ffn: 49152
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 2048, micro_batch: 1, precision: bf16, recompute: none, dropout: true}
parallel: {data: 32, tensor: 4, pipeline: 8, zero: 1, chunks: 12, sequence: true}
software: {stack: megatron, attention: flash3, compile: false, overlap_data: true, overlap_tensor: true}
measured:
  step_time: 8.453 s
  source: NVIDIA DGX Cloud, benchmarking recipes v25.02, github.com/NVIDIA/dgxc-benchmarking at 8f5cbb3
