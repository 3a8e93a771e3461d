# Published as 155 TFLOP/s/GPU. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention.
name: gpt-310b on 1920× A100 SXM 80GB, fp16
cluster: 1920xa100-sxm-80gb
model:
  type: transformer
  name: gpt-310b
  layers: 96
  hidden: 16384
  heads: 128
  kv_heads: 128
  ffn: 65536
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 2160, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 15, tensor: 8, pipeline: 16, zero: 0, chunks: 2}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 37.6143 s
  source: NVIDIA Megatron-LM, scaling runs on Selene, 2021, github.com/NVIDIA/Megatron-LM at 50a4b5f
