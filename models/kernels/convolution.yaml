# The constants of convolution.c, which says what each one means: for all stacks, and then for single ones.
# `rigsim-fit vision` fits the numbers marked "time" to the published runs of docs/accuracy.md. A mark gives
# the estimate that the fit is pulled towards, and the factor by which that may be off.
all:
  tensor_time: 0.9233 # time: 1.1 x1.25
  fp32_time: 1.01 # time: 1.1 x1.25
  winograd_gain: 1.854 # time: 2 x1.25
  window_traffic: 0.9512 # time: 0.5 x2
  transpose_traffic: 0.45 # time: 0.7 x1.5
  depthwise_traffic: 3.805 # time: 2 x2
  depthwise_steps: 9.551 # time: 10 x2
  plain_depthwise_steps: 23.87 # time: 20 x2
  nchw_norm_traffic: 1.115 # time: 1.1 x1.25
  nchw_norm_steps: 30.78 # time: 25 x2
  nhwc_norm_traffic: 0.8397 # time: 1 x1.25
  indexing_steps: 36.16 # time: 25 x2
  speed_spread: 0.04637 # time: 0.02 x2
  fused_traffic: 1.25 # an estimate: between the two stacks that were measured
native:
  fused_traffic: 0.9052 # time: 1.25 x2
xla:
  fused_traffic: 1.576 # time: 1.25 x2
