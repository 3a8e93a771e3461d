# A model compiled by TensorRT, which is what tensorrt-llm stands for when it embeds.
label: TensorRT
source: NVIDIA/TensorRT, demo/BERT.
limits:
  - {max_batch: 128, server_tokens: 65536, library_tokens: 65536}
times:
  matmul_time: 0.847 # time: 1 x1.15
  pointwise_traffic: 0.4491 # time: 0.5 x1.6
  kernel_time: 1.332 us # time: 2 us x1.7
  launch_time: 2 us
  eager_launch_time: 4 us
  iteration_time: 20 us
  request_time: 0.1 us
