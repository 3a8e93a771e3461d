# Provisional: scaled from fitted errors until the next fit rewrites this file.
runs: 231
sources: 15
most_gpus: 3072
error: 17.4%
same_gpu_speed_up_error: 16.8%
other_gpu_speed_up_error: 16.8%
groups:
  cluster.gpu a100-sxm-40gb: {runs: 20, sources: 1, error: 18.6%}
  cluster.gpu a100-sxm-80gb: {runs: 65, sources: 7, error: 18.4%}
  cluster.gpu b200: {runs: 24, sources: 2, error: 19.1%}
  cluster.gpu h100-sxm: {runs: 87, sources: 7, error: 16.1%}
  cluster.gpu rtx-4090: {runs: 10, sources: 3, error: 12.9%}
  cluster.gpu rtx-pro-6000: {runs: 10, sources: 1, error: 9.7%}
  cluster.gpu v100-sxm-16gb: {runs: 15, sources: 1, error: 22.5%}
  software.stack deepspeed: {runs: 4, sources: 1, error: 2.7%}
  software.stack megatron: {runs: 54, sources: 4, error: 16.2%}
  software.stack megatron-2021: {runs: 28, sources: 3, error: 20.8%}
  software.stack megatron-deepspeed: {runs: 19, sources: 1, error: 41.8%}
  software.stack nanotron: {runs: 11, sources: 1, error: 2.5%}
  software.stack native: {runs: 30, sources: 2, error: 9.2%}
  software.stack pytorch: {runs: 81, sources: 4, error: 16.8%}
  software.stack xla: {runs: 4, sources: 1, error: 8.6%}
traits:
  - cluster.interconnect nvlink-cube
  - cluster.interconnect nvlink-cube with parallel.tensor
  - cluster.interconnect nvswitch
  - cluster.interconnect nvswitch with parallel.tensor
  - cluster.interconnect pcie
  - cluster.network.type efa
  - cluster.network.type infiniband
  - cluster.network.type omnipath
  - cluster.network.type roce
  - model.experts
  - parallel.context
  - parallel.expert
  - parallel.pipeline
  - parallel.schedule 1f1b
  - parallel.tensor
  - software.stack deepspeed
  - software.stack deepspeed with parallel.zero 3
  - software.stack deepspeed with training.finetune full
  - software.stack megatron
  - software.stack megatron with model.experts
  - software.stack megatron with parallel.context
  - software.stack megatron with parallel.pipeline
  - software.stack megatron with parallel.tensor
  - software.stack megatron with parallel.zero 1
  - software.stack megatron with training.finetune full
  - software.stack megatron-2021
  - software.stack megatron-2021 with parallel.pipeline
  - software.stack megatron-2021 with parallel.tensor
  - software.stack megatron-2021 with parallel.zero 0
  - software.stack megatron-2021 with training.finetune full
  - software.stack megatron-deepspeed
  - software.stack megatron-deepspeed with parallel.pipeline
  - software.stack megatron-deepspeed with parallel.tensor
  - software.stack megatron-deepspeed with parallel.zero 1
  - software.stack megatron-deepspeed with training.finetune full
  - software.stack nanotron
  - software.stack nanotron with parallel.pipeline
  - software.stack nanotron with parallel.tensor
  - software.stack nanotron with parallel.zero 0
  - software.stack nanotron with parallel.zero 1
  - software.stack nanotron with training.finetune full
  - software.stack native
  - software.stack native with parallel.zero 1
  - software.stack native with training.finetune full
  - software.stack pytorch
  - software.stack pytorch with parallel.context
  - software.stack pytorch with parallel.pipeline
  - software.stack pytorch with parallel.tensor
  - software.stack pytorch with parallel.zero 0
  - software.stack pytorch with parallel.zero 2
  - software.stack pytorch with parallel.zero 3
  - software.stack pytorch with training.finetune full
  - software.stack pytorch with training.finetune lora
  - software.stack pytorch with training.finetune qlora
  - software.stack xla
  - software.stack xla with parallel.zero 3
  - software.stack xla with training.finetune full
  - training.finetune full
  - training.finetune lora
  - training.finetune qlora
  - training.offload none
  - training.precision bf16
  - training.precision fp16
  - training.precision fp8
