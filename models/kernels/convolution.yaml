# The constants of convolution.c, which says what each one means: for all stacks, and then for single ones.
# `rigsim-fit vision` fits the numbers marked "time" to the published runs of docs/accuracy.md. A mark gives
# the estimate that the fit is pulled towards, and the factor by which that may be off.
all:
  tensor_time: 0.8935 # time: 1.1 x1.25
  fp32_time: 0.9909 # time: 1.1 x1.25
  winograd_gain: 1.865 # time: 2 x1.25
  window_traffic: 0.9972 # time: 0.5 x2
  transpose_traffic: 0.4728 # time: 0.7 x1.5
  depthwise_traffic: 3.424 # time: 2 x2
  depthwise_steps: 8.795 # time: 10 x2
  plain_depthwise_steps: 24.27 # time: 20 x2
  nchw_norm_traffic: 1.17 # time: 1.1 x1.25
  nchw_norm_steps: 30.9 # time: 25 x2
  nhwc_norm_traffic: 1.008 # time: 1 x1.25
  indexing_steps: 44.29 # time: 25 x2
  speed_spread: 0.02337 # time: 0.02 x2
  fused_traffic: 1.25 # an estimate: between the two stacks that were measured
native:
  fused_traffic: 1.043 # time: 1.25 x2
xla:
  fused_traffic: 1.668 # time: 1.25 x2
