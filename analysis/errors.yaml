# How wrong rigsim was on published runs, by kind of workload. Every range, and "too close to call", comes from here.
# An error is predicted / measured - 1, and each figure is the 90th percentile of its size.
#
#   runs            published runs whose settings are known well enough to count
#   time_error      of the step time
#   left_out_error  the same, with each run's source left out of the fit; ranges use the larger; 0 is unmeasured
#   speed_up_error  of the ratio between two clusters that one source measured on one model
#   most_gpus       of the largest run
#   devices         those that the runs used
#   settings        for a key of the resolved scenario, the values that the runs had; [] when none had the key
#
# vTrain's sweep of layouts, mostly of small jobs that the host holds back, is not among the runs.
# `rigsim-fit runs`, `vision` and `rl` write left_out_error. After a rebuild, `rigsim-fit errors` writes the other
# figures and checks the lists.
#
# A job that differs from all the runs gets an allowance for each difference, added to the error in quadrature.
# The allowances are judgements, not measurements.

allowances:
  borrowed_device: 25%    # its efficiencies are a relative's
  unchecked_device: 10%   # its kernels were measured, but no whole run
  unchecked_setting: 15%
  tenfold_size: 15%       # for each factor of ten beyond the largest run

transformer:
  runs: 231
  time_error: 10.69%
  left_out_error: 17.17%
  speed_up_error: 10.2%
  most_gpus: 3072
  devices: [a100-sxm-40gb, a100-sxm-80gb, b200, h100-sxm, rtx-4090, rtx-pro-6000, v100-sxm-16gb]
  settings:
    software.stack: [deepspeed, megatron, megatron-2021, megatron-deepspeed, nanotron, native, pytorch, xla]
    training.precision: [bf16, fp16, fp8]
    training.finetune: [full, lora, qlora]
    training.offload: [none]
    parallel.schedule: [1f1b]
    cluster.interconnect: [nvlink-cube, nvlink-mesh, nvswitch, pcie]
    cluster.network.type: [efa, infiniband, omnipath, roce]
    cluster.other_gpus: []
    faults: []

vision:
  runs: 136
  time_error: 10.67%
  left_out_error: 18.78%
  speed_up_error: 15.14%
  most_gpus: 64
  devices: [a100-pcie-40gb, a100-pcie-80gb, a100-sxm-40gb, a100-sxm-80gb, h100-sxm, rtx-3090, rtx-4090,
    rtx-a6000, v100-sxm-16gb, v100-sxm-32gb]
  settings:
    software.stack: [native, pytorch, xla]
    training.precision: [fp16, fp32, tf32]
    training.finetune: [full]
    training.offload: [none]
    parallel.schedule: [1f1b]
    cluster.interconnect: [nvlink-cube, nvlink-mesh, nvswitch, pcie]
    cluster.network.type: [infiniband]
    parallel.tensor: [1]
    parallel.pipeline: [1]
    parallel.context: [1]
    parallel.expert: [1]
    cluster.other_gpus: []
    faults: []

rl:
  runs: 17
  time_error: 14.8%
  left_out_error: 20.59%
  speed_up_error: 13.64%
  most_gpus: 8
  devices: [a100-sxm-40gb, l40, rtx-4090]
  settings:
    software.stack: [pytorch, xla]
    training.precision: [tf32]
    cluster.interconnect: [nvswitch, pcie]
    cluster.network.type: []
    parallel.tensor: [1]
    parallel.pipeline: [1]
    cluster.other_gpus: []
    faults: []
