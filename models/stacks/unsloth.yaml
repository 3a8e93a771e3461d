base: transformers
label: Unsloth
description: Transformers with Unsloth's kernels and its offloaded checkpoints
source: >-
  Modelled on unslothai/unsloth. Its costs are those of the transformers stack.
defaults:
  liger: true
  offloads_activations: true
offers:
  tensor: false
  context: false
  expert: false
  hybrid_sharding: false
  deepspeed: false
  highest_zero: 0
  highest_zero_with_pipeline: 0
tuning:
  fused_adapters: true
  fused_gates: true
