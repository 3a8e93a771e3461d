# Published as 163 TFLOP/s/GPU. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention.
name: gpt-1t on 3072× A100 SXM 80GB, fp16
cluster: 3072xa100-sxm-80gb
model:
  type: transformer
  name: gpt-1t
  layers: 128
  hidden: 25600
  heads: 160
  kv_heads: 160
  ffn: 102400
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 3072, micro_batch: 1, precision: fp16, recompute: full, dropout: true}
parallel: {data: 6, tensor: 8, pipeline: 64, zero: 0}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 102.63 s
  source: NVIDIA Megatron-LM, scaling runs on Selene, 2021, github.com/NVIDIA/Megatron-LM at 50a4b5f
