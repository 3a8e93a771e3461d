# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,
# with each run's source left out of the fit. A speed-up is between two clusters.
runs: 136
sources: 6
most_gpus: 64
error: 18.2%
same_gpu_speed_up_error: 13.6%
other_gpu_speed_up_error: 20.0%
groups:
  cluster.gpu a100-pcie-40gb: {runs: 16, sources: 2, error: 20.1%}
  cluster.gpu a100-pcie-80gb: {runs: 2, sources: 1, error: 10.5%}
  cluster.gpu a100-sxm-40gb: {runs: 4, sources: 1, error: 3.6%}
  cluster.gpu a100-sxm-80gb: {runs: 26, sources: 3, error: 18.9%}
  cluster.gpu h100-sxm: {runs: 4, sources: 1, error: 11.7%}
  cluster.gpu rtx-3090: {runs: 30, sources: 3, error: 22.1%}
  cluster.gpu rtx-4090: {runs: 4, sources: 1, error: 9.3%}
  cluster.gpu rtx-a6000: {runs: 8, sources: 2, error: 6.8%}
  cluster.gpu v100-sxm-16gb: {runs: 35, sources: 3, error: 15.4%}
  cluster.gpu v100-sxm-32gb: {runs: 7, sources: 2, error: 14.1%}
  software.stack native: {runs: 5, sources: 1, error: 21.3%}
  software.stack pytorch: {runs: 106, sources: 4, error: 18.1%}
  software.stack xla: {runs: 25, sources: 2, error: 16.3%}
traits:
  - cluster.interconnect nvlink-cube
  - cluster.interconnect nvswitch
  - cluster.interconnect pcie
  - cluster.network.type infiniband
  - model.causal false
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
