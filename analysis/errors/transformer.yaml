# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,
# with each run's source left out of the fit. A speed-up is between two clusters.
runs: 321
sources: 20
most_gpus: 3072
error: 16.7%
same_gpu_speed_up_error: 12.1%
other_gpu_speed_up_error: 18.9%
groups:
  cluster.gpu a100-pcie-40gb: {runs: 1, sources: 1, error: 8.5%}
  cluster.gpu a100-sxm-40gb: {runs: 20, sources: 1, error: 15.7%}
  cluster.gpu a100-sxm-80gb: {runs: 108, sources: 9, error: 15.1%}
  cluster.gpu a40: {runs: 4, sources: 1, error: 11.8%}
  cluster.gpu b200: {runs: 32, sources: 4, error: 18.6%}
  cluster.gpu b300: {runs: 4, sources: 1, error: 10.6%}
  cluster.gpu h100-sxm: {runs: 96, sources: 9, error: 15.3%}
  cluster.gpu h200-sxm: {runs: 5, sources: 1, error: 14.2%}
  cluster.gpu mi300x: {runs: 1, sources: 1, error: 9.2%}
  cluster.gpu mi325x: {runs: 1, sources: 1, error: 22.0%}
  cluster.gpu rtx-3090: {runs: 3, sources: 1, error: 17.6%}
  cluster.gpu rtx-4090: {runs: 10, sources: 3, error: 9.9%}
  cluster.gpu rtx-6000-ada: {runs: 4, sources: 1, error: 23.4%}
  cluster.gpu rtx-a6000: {runs: 7, sources: 1, error: 15.9%}
  cluster.gpu rtx-pro-6000: {runs: 10, sources: 1, error: 18.9%}
  cluster.gpu v100-sxm-16gb: {runs: 15, sources: 1, error: 36.0%}
  software.stack deepspeed: {runs: 4, sources: 1, error: 9.0%}
  software.stack megatron: {runs: 71, sources: 5, error: 18.0%}
  software.stack megatron-2021: {runs: 28, sources: 3, error: 21.2%}
  software.stack megatron-deepspeed: {runs: 19, sources: 1, error: 31.4%}
  software.stack nanotron: {runs: 11, sources: 1, error: 10.4%}
  software.stack native: {runs: 30, sources: 2, error: 17.2%}
  software.stack pytorch: {runs: 111, sources: 6, error: 15.9%}
  software.stack transformers: {runs: 43, sources: 2, error: 12.0%}
  software.stack xla: {runs: 4, sources: 1, error: 9.8%}
traits:
  - cluster.interconnect nvlink-cube
  - cluster.interconnect nvlink-cube with parallel.tensor
  - cluster.interconnect nvswitch
  - cluster.interconnect nvswitch with parallel.tensor
  - cluster.interconnect pcie
  - cluster.interconnect xgmi
  - cluster.network.type efa
  - cluster.network.type ethernet
  - cluster.network.type infiniband
  - cluster.network.type omnipath
  - cluster.network.type roce
  - model.causal false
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
  - software.stack megatron with training.finetune lora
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
  - software.stack transformers
  - software.stack transformers with parallel.zero 0
  - software.stack transformers with parallel.zero 3
  - software.stack transformers with parallel.zero 3 with software.sharding deepspeed
  - software.stack transformers with training.finetune full
  - software.stack transformers with training.finetune lora
  - software.stack transformers with training.finetune qlora
  - software.stack xla
  - software.stack xla with parallel.zero 3
  - software.stack xla with training.finetune full
  - training.attention_precision fp8
  - training.finetune full
  - training.finetune lora
  - training.finetune qlora
  - training.lengths
  - training.offload none
  - training.precision fp16
  - training.precision fp4
  - training.precision fp8
