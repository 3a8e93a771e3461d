# What network is enough for two nodes under ZeRO-3, which fetches every layer's weights from the other node
# for each micro-batch? Type and speed move together, with one NIC a node throughout. At 100 Gb/s both types
# appear, because TCP is held back by the host long before the wire is full.
name: 10 Gb/s Ethernet to 800 Gb/s InfiniBand
model: llama-3.1-8b
cluster: {gpu: a100, nodes: 2, gpus_per_node: 8, network: {nics_per_node: 1}}
training: {global_batch: 256, micro_batch: 2}
parallel: {zero: 3}
sweep:
  cluster.network.type, cluster.network.speed:
    - [ethernet, 10 Gb/s]
    - [ethernet, 25 Gb/s]
    - [ethernet, 100 Gb/s]
    - [infiniband, 100 Gb/s]
    - [infiniband, 200 Gb/s]
    - [infiniband, 400 Gb/s]
    - [infiniband, 800 Gb/s]
