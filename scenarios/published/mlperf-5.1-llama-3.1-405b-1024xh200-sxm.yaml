# Published as train_step_time 25.3549, readings 246. Not stated there, so assumed: vocab.
name: llama-3.1-405b on 1024× h200-sxm, fp8
cluster:
  gpu: h200-sxm
  nodes: 128
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 8}
model: {base: llama-3.1-405b, vocab: 32000}
training: {seq_len: 8192, global_batch: 1152, micro_batch: 1, precision: fp8, recompute: none}
parallel: {data: 16, tensor: 4, pipeline: 8, context: 2, zero: 1, sequence: true, chunks: 8}
software: {stack: megatron, overlap_tensor: true}
measured:
  step_time: 25.3549 s
  source: MLPerf Training 5.1 logs, 2025, not an MLPerf result, github.com/mlcommons/training_results_v5.1 at 441d65f
