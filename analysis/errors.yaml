# How a job's range follows from the published runs. The errors themselves are in errors/, a file for each kind of job,
# which that kind's fit writes.
#
# A job starts from the left-out error of the runs in its groups. For each trait that no run had it gets an allowance,
# added in quadrature. The allowances are judgements; each fit prints how often the whole range then holds for a source
# that neither the constants nor the errors have seen.

allowances:
  borrowed_device: 25%  # its efficiencies are a relative's
  untimed_device: 18%   # only its peak rates were measured
  unchecked_device: 10% # its kernels were timed, but no whole run
  unchecked_setting: 15%
  unchecked_combination: 12%
  relayed_cards: 50%    # many cards copy through a host whose rate is not given; servers differ tenfold
  tenfold_size: 15%     # for each factor of ten beyond the largest run

# Those whose matrix products were timed shape by shape, and their twins with other memory.
timed_devices: [a100-pcie-40gb, a100-pcie-80gb, a100-sxm-40gb, a100-sxm-80gb, a40, b200, h100-sxm, h200-sxm, l40s,
  v100-pcie-32gb, v100-sxm-16gb, v100-sxm-32gb]

# Runs with the same value of one of these keys form a group, which has an error of its own.
groups: [cluster.gpu, software.stack, inference.engine]

# Values that count as one: torchtitan's published runs are written with the stack whose costs it shares, and the two
# 16-bit types have the same kernels.
alike:
  software.stack torchtitan: software.stack pytorch
  training.precision bf16: training.precision fp16

# Keys of the resolved scenario, alone or together. After "?" the value does not matter, only that it is not 0, 1, false
# or none; after "=" only that value counts. A trait that holds all the keys of an unchecked one above it adds nothing.
traits:
  - software.stack
  - training.precision
  - training.finetune
  - training.offload
  - training.objective=dpo
  - training.lengths?
  - training.attention_precision=fp8
  - training.fp8_scaling=row
  - training.fp8_scaling=block
  - software.expert_dispatch=deepep
  - model.experts?
  - model.recurrence?
  - model.kv_rank?
  - model.encoder_layers?
  - model.causal=false
  - parallel.tensor?
  - parallel.pipeline?
  - parallel.context?
  - parallel.expert?
  - parallel.shard_group?
  - parallel.schedule
  - cluster.interconnect
  - cluster.network.type
  - cluster.network.routing=ecmp
  - cluster.placement=scattered
  - cluster.other_gpus?
  - faults?
  - inference.engine
  - inference.task
  - inference.weights
  - rl.algorithm
  - software.stack parallel.zero
  - software.stack parallel.zero software.sharding=deepspeed
  - software.stack training.finetune
  - software.stack training.offload?
  - software.stack model.experts?
  - software.stack parallel.tensor?
  - software.stack parallel.pipeline?
  - software.stack parallel.context?
  - software.stack parallel.shard_group?
  - cluster.interconnect parallel.tensor?
  - inference.engine inference.weights
  - inference.engine model.experts?
