# The constants of convolution.c, which says what each one means: for all stacks, and then for single ones.
# `rigsim-fit vision` fits the numbers marked "time" to the published runs of docs/accuracy.md. A mark gives
# the estimate that the fit is pulled towards, and the factor by which that may be off.
all:
  tensor_time: 0.9032 # time: 1.1 x1.25
  fp32_time: 0.9988 # time: 1.1 x1.25
  winograd_gain: 1.861 # time: 2 x1.25
  window_traffic: 0.9906 # time: 0.5 x2
  transpose_traffic: 0.4844 # time: 0.7 x1.5
  cache_reuse: 0.2973 # time: 0.4 x2
  depthwise_traffic: 3.195 # time: 2 x2
  depthwise_steps: 10.15 # time: 10 x2
  plain_depthwise_steps: 27.11 # time: 20 x2
  nchw_norm_traffic: 1.16 # time: 1.1 x1.25
  nchw_norm_steps: 30.68 # time: 25 x2
  nhwc_norm_traffic: 1.035 # time: 1 x1.25
  indexing_steps: 35.41 # time: 25 x2
  autotuning_spread: 0.02954 # time: 0.02 x2
  fused_traffic: 1.25 # an estimate: between the two stacks that were measured
native:
  fused_traffic: 1.016 # time: 1.25 x2
xla:
  fused_traffic: 1.648 # time: 1.25 x2
