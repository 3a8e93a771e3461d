# Published as train_step_time 0.4831, readings 3474. Not stated there, so assumed: sequence, network type.
name: llama-3.1-8b on 128× h100-sxm, fp8
cluster:
  gpu: h100-sxm
  nodes: 16
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: roce, speed: 400 Gb/s, nics_per_node: 8}
model: llama-3.1-8b
training: {seq_len: 8192, global_batch: 64, micro_batch: 1, precision: fp8, recompute: none}
parallel: {data: 64, tensor: 2, pipeline: 1, context: 1, zero: 1, sequence: true}
software: {stack: megatron, overlap_tensor: true}
measured:
  step_time: 0.483052 s
  source: MLPerf Training 5.1 logs, 2025, not an MLPerf result, github.com/mlcommons/training_results_v5.1 at 441d65f
