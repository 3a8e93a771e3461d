# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,
# with each run's source left out of the fit. A speed-up is between two clusters.
runs: 17
sources: 2
most_gpus: 8
error: 20.7%
same_gpu_speed_up_error: 35.7%
other_gpu_speed_up_error: 29.2%
groups:
  cluster.gpu a100-sxm-40gb: {runs: 9, sources: 1, error: 29.1%}
  cluster.gpu l40: {runs: 5, sources: 1, error: 20.7%}
  cluster.gpu rtx-4090: {runs: 3, sources: 1, error: 5.5%}
  software.stack pytorch: {runs: 8, sources: 1, error: 20.7%}
  software.stack xla: {runs: 9, sources: 1, error: 29.1%}
traits:
  - cluster.interconnect nvswitch
  - cluster.interconnect pcie
  - parallel.schedule 1f1b
  - software.stack pytorch
  - software.stack pytorch with parallel.zero 0
  - software.stack pytorch with training.finetune full
  - software.stack xla
  - software.stack xla with parallel.zero 0
  - software.stack xla with training.finetune full
  - training.finetune full
  - training.offload none
  - training.precision tf32
