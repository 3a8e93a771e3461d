# Published as 10280 tokens/s/GPU. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention, recompute, memory_kind.
name: llama3-8b on 16× H100 SXM, fp8
cluster: 16xh100-sxm
model:
  type: transformer
  name: llama3-8b
  layers: 32
  hidden: 4096
  heads: 32
  kv_heads: 8
  ffn: 14336
  vocab: 128256
  activation: swiglu
  tied_embeddings: true
training:
  seq_len: 8192
  global_batch: 512
  micro_batch: 1
  precision: fp8
  recompute: none
  dropout: true
  gradients: fp32
parallel: {data: 8, tensor: 2, zero: 1, sequence: true}
software: {stack: megatron, attention: flash2, compile: false, overlap_data: false, overlap_tensor: false}
measured:
  step_time: 25.5004 s
  peak_memory: 64 GiB
  source: BAAI FlagPerf, training results on NVIDIA GPUs, github.com/FlagOpen/FlagPerf at 1b5a030
