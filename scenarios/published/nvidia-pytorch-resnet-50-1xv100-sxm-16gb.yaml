# Published as 1200 img/s. Not stated there, so assumed: loader, cpu_cores.
name: resnet-50 on 1× V100 SXM 16GB, fp16
cluster: {gpu: v100-sxm-16gb, nodes: 1, gpus_per_node: 1, host: {cpu_cores: 40}}
model: resnet-50
training: {image_size: 224, global_batch: 2048, micro_batch: 256, precision: fp16, optimizer: sgd}
parallel: {data: 1}
software: {stack: pytorch, compile: false, layout: nhwc}
input: {loader: torchvision, workers_per_node: 8}
measured:
  step_time: 1.70667 s
  source: NVIDIA PyTorch examples, ConvNets results, 2021, github.com/NVIDIA/DeepLearningExamples at 729963d
