# The constants of convolution.c, for all stacks and then for single ones.
all:
  tensor_time: 1.1
  fp32_time: 1.1
  winograd_gain: 1.7
  transpose_traffic: 0.6
  depthwise_traffic: 1.5
  depthwise_rate: 0.2
  nchw_norm_traffic: 1.1
  nhwc_norm_traffic: 1.1
  pointwise_traffic: 1
  fused_traffic: 1
