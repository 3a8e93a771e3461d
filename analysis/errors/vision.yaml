# Provisional: scaled from fitted errors until the next fit rewrites this file.
runs: 136
sources: 6
most_gpus: 64
error: 17.7%
same_gpu_speed_up_error: 20.1%
other_gpu_speed_up_error: 25.7%
groups:
  cluster.gpu a100-pcie-40gb: {runs: 16, sources: 2, error: 23.5%}
  cluster.gpu a100-pcie-80gb: {runs: 2, sources: 1, error: 13.5%}
  cluster.gpu a100-sxm-40gb: {runs: 4, sources: 1, error: 6.2%}
  cluster.gpu a100-sxm-80gb: {runs: 26, sources: 3, error: 15.6%}
  cluster.gpu h100-sxm: {runs: 4, sources: 1, error: 17.7%}
  cluster.gpu rtx-3090: {runs: 30, sources: 3, error: 17.0%}
  cluster.gpu rtx-4090: {runs: 4, sources: 1, error: 7.5%}
  cluster.gpu rtx-a6000: {runs: 8, sources: 2, error: 17.4%}
  cluster.gpu v100-sxm-16gb: {runs: 35, sources: 3, error: 17.0%}
  cluster.gpu v100-sxm-32gb: {runs: 7, sources: 2, error: 10.4%}
  software.stack native: {runs: 5, sources: 1, error: 18.2%}
  software.stack pytorch: {runs: 106, sources: 4, error: 17.0%}
  software.stack xla: {runs: 25, sources: 2, error: 20.8%}
traits:
  - cluster.interconnect nvlink-cube
  - cluster.interconnect nvswitch
  - cluster.interconnect pcie
  - cluster.network.type infiniband
  - parallel.schedule 1f1b
  - software.stack native
  - software.stack native with parallel.zero 0
  - software.stack native with training.finetune full
  - software.stack pytorch
  - software.stack pytorch with parallel.zero 0
  - software.stack pytorch with training.finetune full
  - software.stack xla
  - software.stack xla with parallel.zero 0
  - software.stack xla with training.finetune full
  - training.finetune full
  - training.offload none
  - training.precision fp16
  - training.precision fp32
  - training.precision tf32
