# Published as train_step_time 0.9313, readings 5. Not stated there, so assumed: weights.
name: llama-2-70b on 8× b300, fp4, lora
cluster: {gpu: b300, nodes: 1, gpus_per_node: 8, interconnect: nvswitch}
model: llama-2-70b
training:
  seq_len: 8192
  global_batch: 8
  micro_batch: 1
  precision: fp4
  recompute: none
  finetune: lora
  lora_rank: 16
  lora_targets: attention
  packing: true
  weights: fp4
  attention_precision: fp8
parallel: {data: 8, tensor: 1, pipeline: 1, context: 1, zero: 1}
software: {stack: megatron, overlap_tensor: false}
measured:
  step_time: 0.931258 s
  source: MLPerf Training 5.1 logs, 2025, not an MLPerf result, github.com/mlcommons/training_results_v5.1 at 441d65f
