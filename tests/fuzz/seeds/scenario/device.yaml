model: hugging_face/llama.json
cluster:
  gpu: {memory: 24 GB, memory_bandwidth: 1 TB/s, compute_units: 80, flops: {fp32: 30 TFLOP/s, fp16: 120 TFLOP/s}}
  gpus: 4
name: !!str |
  two
  lines
