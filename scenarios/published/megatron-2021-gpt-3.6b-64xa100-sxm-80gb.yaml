# Published as 138 TFLOP/s/GPU. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention.
name: gpt-3.6b on 64× A100 SXM 80GB, fp16
cluster: 64xa100-sxm-80gb
model:
  type: transformer
  name: gpt-3.6b
  layers: 30
  hidden: 3072
  heads: 32
  kv_heads: 32
  ffn: 12288
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 512, micro_batch: 16, precision: fp16, recompute: full, dropout: true}
parallel: {data: 32, tensor: 2, zero: 0}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: true
  overlap_tensor: false
measured:
  step_time: 3.69741 s
  source: NVIDIA Megatron-LM, scaling runs on Selene, 2021, github.com/NVIDIA/Megatron-LM at 50a4b5f
