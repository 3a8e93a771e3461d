# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,
# with each run's source left out of the fit. A speed-up is between two clusters.
runs: 27
sources: 2
most_gpus: 512
error: 31.5%
same_gpu_speed_up_error: 44.6%
other_gpu_speed_up_error: 44.6%
groups:
  cluster.gpu gb200: {runs: 2, sources: 1, error: 38.5%}
  cluster.gpu h100-sxm: {runs: 21, sources: 1, error: 28.0%}
  cluster.gpu mi300x: {runs: 4, sources: 1, error: 26.1%}
  inference.engine vllm: {runs: 27, sources: 2, error: 31.5%}
  software.stack megatron: {runs: 23, sources: 1, error: 31.5%}
  software.stack pytorch: {runs: 4, sources: 1, error: 26.1%}
traits:
  - cluster.interconnect nvswitch
  - cluster.interconnect nvswitch with parallel.tensor
  - cluster.interconnect xgmi
  - cluster.network.type infiniband
  - inference.engine vllm
  - inference.engine vllm with inference.weights bf16
  - inference.engine vllm with inference.weights fp8
  - inference.engine vllm with model.experts
  - inference.weights bf16
  - inference.weights fp8
  - model.experts
  - model.kv_rank
  - parallel.expert
  - parallel.pipeline
  - parallel.schedule 1f1b
  - parallel.tensor
  - rl.algorithm grpo
  - rl.algorithm ppo
  - software.stack megatron
  - software.stack megatron with model.experts
  - software.stack megatron with parallel.pipeline
  - software.stack megatron with parallel.tensor
  - software.stack megatron with parallel.zero 1
  - software.stack megatron with training.finetune full
  - software.stack pytorch
  - software.stack pytorch with parallel.zero 3
  - software.stack pytorch with training.finetune full
  - training.finetune full
  - training.fp8_scaling block
  - training.offload none
  - training.precision fp16
  - training.precision fp8
