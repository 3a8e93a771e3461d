# Is an NVLink bridge worth it for two RTX 3090s? That depends on the software. Plain data parallelism
# (zero 0, PyTorch's DDP) exchanges gradients once a step and hardly notices the link. Fully sharded training
# (zero 3, FSDP) fetches the weights for every micro-batch, and without the bridge they pass through the host.
name: PCIe against an NVLink bridge
model: qwen2.5-0.5b
cluster: 2x3090
training: {seq_len: 1024, global_batch: 64, micro_batch: 2}
parallel: {data: 2}
sweep:
  cluster.interconnect: [pcie, nvlink-pairs]
  parallel.zero: [0, 3]
