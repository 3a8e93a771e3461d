# llama.cpp's kernels for Apple's GPUs, which share no code with those for CUDA.
times:
  matmul_time: 0.8822 # time: 1 x1.25
  unit_bandwidth: 9.094 GB/s # time: 15 GB/s x2
  unpacking_bytes: 0 # weights are widened in the tile that multiplies them
  attention_time: 1.072 # time: 1 x1.4
  unfused_cache_time: 1.553 # time: 1 x1.6
  pointwise_traffic: 4.007 # time: 2 x1.6
