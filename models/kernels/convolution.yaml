# The constants of convolution.c, which says what each one means: for all stacks, and then for single ones.
# `rigsim-fit vision` fits the numbers marked "time" to the published runs of docs/accuracy.md. A mark gives
# the estimate that the fit is pulled towards, and the factor by which that may be off.
all:
  tensor_time: 0.91 # time: 1.1 x1.25
  fp32_time: 0.9946 # time: 1.1 x1.25
  winograd_gain: 1.871 # time: 2 x1.25
  window_traffic: 0.9897 # time: 0.5 x2
  transpose_traffic: 0.498 # time: 0.7 x1.5
  cache_reuse: 0.3104 # time: 0.4 x2
  depthwise_traffic: 3.106 # time: 2 x2
  depthwise_steps: 10.2 # time: 10 x2
  plain_depthwise_steps: 27.18 # time: 20 x2
  nchw_norm_traffic: 1.184 # time: 1.1 x1.25
  nchw_norm_steps: 30.85 # time: 25 x2
  nhwc_norm_traffic: 1.077 # time: 1 x1.25
  indexing_steps: 35.13 # time: 25 x2
  speed_spread: 0.02416 # time: 0.02 x2
  fused_traffic: 1.25 # an estimate: between the two stacks that were measured
native:
  fused_traffic: 1.045 # time: 1.25 x2
xla:
  fused_traffic: 1.686 # time: 1.25 x2
