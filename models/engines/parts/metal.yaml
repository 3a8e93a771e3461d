# llama.cpp's kernels for Apple's GPUs, which share no code with those for CUDA.
times:
  matmul_time: 0.8823 # time: 1 x1.25
  unit_bandwidth: 9.412 GB/s # time: 15 GB/s x2
  unpacking_bytes: 0 # weights are widened in the tile that multiplies them
  attention_time: 1.068 # time: 1 x1.4
  unfused_cache_time: 1.591 # time: 1 x1.6
  pointwise_traffic: 4.057 # time: 2 x1.6
