base: pytorch
label: torchtitan
description: PyTorch's torchtitan, with FSDP2
source: >-
  Modelled on pytorch/torchtitan. Its costs are those of the pytorch stack.
defaults:
  fused_optimizer: always
offers:
  pipeline: true
  interleaving: true
  zero_bubble: true
requires:
  started_by_trainer: false
  started_by_loop: false
tuning:
  joins_shard_groups_each_pass: true
  copies_gradient_buckets: false
