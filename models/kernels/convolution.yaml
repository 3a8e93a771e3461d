# The constants of convolution.c, which says what each one means: for all stacks, and then for single ones.
# `rigsim-fit vision` rewrites the numbers marked "fitted" from the published runs in docs/accuracy.md.
all:
  tensor_time: 0.9233 # fitted
  fp32_time: 1.01 # fitted
  winograd_gain: 1.854 # fitted
  window_traffic: 0.9512 # fitted
  transpose_traffic: 0.45 # fitted
  depthwise_traffic: 3.805 # fitted
  depthwise_steps: 9.551 # fitted
  plain_depthwise_steps: 23.87 # fitted
  nchw_norm_traffic: 1.115 # fitted
  nchw_norm_steps: 30.78 # fitted
  nhwc_norm_traffic: 0.8397 # fitted
  indexing_steps: 36.16 # fitted
  speed_spread: 0.04637 # fitted
  fused_traffic: 1.25 # an estimate: between the two stacks that were measured
native:
  fused_traffic: 0.9052 # fitted
xla:
  fused_traffic: 1.576 # fitted
