# Published as 140 TFLOP/s/GPU. Not stated there, so assumed: interconnect, network type, nics_per_node,
# network speed, attention.
name: gpt-76b on 1024× A100 SXM 80GB, fp16
cluster: 1024xa100-sxm-80gb
model:
  type: transformer
  name: gpt-76b
  layers: 60
  hidden: 10240
  heads: 80
  kv_heads: 80
  ffn: 40960
  vocab: 51200
  activation: gelu
  tied_embeddings: true
training: {seq_len: 2048, global_batch: 1792, micro_batch: 2, precision: fp16, recompute: full, dropout: true}
parallel: {data: 32, tensor: 8, pipeline: 4, zero: 0, chunks: 3}
software:
  stack: megatron-2021
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 16.0578 s
  source: NVIDIA Megatron-LM, scaling runs on Selene, 2021, github.com/NVIDIA/Megatron-LM at 50a4b5f
