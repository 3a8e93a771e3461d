# Published as 62636.8 ms. Not stated there, so assumed: gpu, precision, vocab, recompute.
name: gpt3-175b on 512× A100 SXM 80GB, fp16
cluster:
  gpu: a100-sxm-80gb
  nodes: 64
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 4}
model: gpt3-175b
training: {seq_len: 2048, global_batch: 1536, micro_batch: 6, precision: fp16, recompute: full, dropout: true}
parallel: {data: 2, tensor: 8, pipeline: 32, zero: 0}
software:
  stack: megatron-deepspeed
  attention: unfused
  compile: false
  overlap_data: false
  overlap_tensor: false
measured:
  step_time: 62.6368 s
  source: KAIST vTrain, multi-node validation runs, 2024, github.com/VIA-Research/vTrain at f8dda84
