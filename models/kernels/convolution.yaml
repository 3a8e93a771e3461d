# The constants of convolution.c, which says what each one means: for all stacks, and then for single ones.
# `rigsim-fit vision` rewrites the numbers marked "fitted" from the published runs in docs/accuracy.md.
all:
  tensor_time: 0.92 # fitted
  fp32_time: 1.05 # fitted
  winograd_gain: 2 # fitted
  window_traffic: 1 # fitted
  transpose_traffic: 0.46 # fitted
  depthwise_traffic: 3.2 # fitted
  depthwise_steps: 10.5 # fitted
  plain_depthwise_steps: 28 # fitted
  nchw_norm_traffic: 1.15 # fitted
  nchw_norm_steps: 31 # fitted
  nhwc_norm_traffic: 0.87 # fitted
  indexing_steps: 35 # fitted
  speed_spread: 0.02 # fitted
  fused_traffic: 1.25 # an estimate: between the two stacks that were measured
native:
  fused_traffic: 0.96 # fitted
xla:
  fused_traffic: 1.55 # fitted
