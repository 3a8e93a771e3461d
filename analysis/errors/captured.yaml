# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,
# with each run's source left out of the fit. A speed-up is between two clusters.
runs: 67
sources: 5
most_gpus: 16
error: 16.4%
same_gpu_speed_up_error: 6.5%
other_gpu_speed_up_error: 10.1%
groups:
  cluster.gpu a100-pcie-80gb: {runs: 2, sources: 1, error: 4.1%}
  cluster.gpu a100-sxm-40gb: {runs: 4, sources: 2, error: 9.0%}
  cluster.gpu a100-sxm-80gb: {runs: 8, sources: 2, error: 12.7%}
  cluster.gpu h100-sxm: {runs: 4, sources: 1, error: 8.0%}
  cluster.gpu rtx-3090: {runs: 37, sources: 2, error: 17.4%}
  cluster.gpu rtx-4090: {runs: 4, sources: 1, error: 3.1%}
  cluster.gpu rtx-6000-ada: {runs: 4, sources: 1, error: 4.5%}
  cluster.gpu v100-sxm-16gb: {runs: 4, sources: 1, error: 9.4%}
  software.stack pytorch: {runs: 67, sources: 5, error: 16.4%}
traits:
  - cluster.interconnect nvlink-cube
  - cluster.interconnect nvswitch
  - cluster.interconnect pcie
  - cluster.network.type infiniband
  - parallel.schedule 1f1b
  - software.stack pytorch
  - software.stack pytorch with parallel.zero 0
  - software.stack pytorch with parallel.zero 2
  - software.stack pytorch with training.finetune full
  - training.finetune full
  - training.offload none
  - training.precision fp16
  - training.precision tf32
