# Published as 16137 img/s. Not stated there, so assumed: interconnect, loader, cpu_cores, network type,
# nics_per_node, network speed.
name: efficientnet-b0 on 16× A100 SXM 80GB, tf32
cluster:
  gpu: a100-sxm-80gb
  nodes: 2
  gpus_per_node: 8
  interconnect: nvswitch
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 8}
  host: {cpu_cores: 128}
model: efficientnet-b0
training: {image_size: 224, global_batch: 4096, micro_batch: 256, precision: tf32, optimizer: rmsprop}
parallel: {data: 16}
software: {stack: pytorch, compile: false, layout: nchw}
input: {loader: torchvision, workers_per_node: 128}
measured:
  step_time: 0.253827 s
  source: NVIDIA PyTorch examples, ConvNets results, 2021, github.com/NVIDIA/DeepLearningExamples at 729963d
