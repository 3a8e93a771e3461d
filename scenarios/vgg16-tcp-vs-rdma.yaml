# VGG-16 has 138M parameters and little arithmetic for each, so its gradients test a network.
# The two clusters have the same GPUs and the same 100 Gb/s of wire; only the protocol differs.
name: VGG-16 on TCP against RDMA
clusters:
  - name: TCP
    gpu: v100-sxm-16gb
    nodes: 4
    gpus_per_node: 8
    network: {type: ethernet, speed: 100 Gb/s, nics_per_node: 1}
  - name: RDMA (RoCE)
    gpu: v100-sxm-16gb
    nodes: 4
    gpus_per_node: 8
    network: {type: roce, speed: 100 Gb/s, nics_per_node: 1}
model: vgg-16
training: {global_batch: 2048, micro_batch: 64, precision: fp16, optimizer: sgd, epochs: 74}
parallel: {data: 32}
software: {layout: nhwc}
input: {loader: synthetic}
