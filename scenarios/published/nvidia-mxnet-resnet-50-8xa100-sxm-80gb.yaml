# Published as 26673.72 img/s. Not stated there, so assumed: interconnect, cpu_cores.
name: resnet-50 on 8× A100 SXM 80GB, fp16
cluster: {gpu: a100-sxm-80gb, nodes: 1, gpus_per_node: 8, interconnect: nvswitch, host: {cpu_cores: 128}}
model: resnet-50
training: {image_size: 224, global_batch: 4096, micro_batch: 512, precision: fp16, optimizer: sgd}
parallel: {data: 8}
software: {stack: native, compile: true, layout: nhwc}
input: {loader: dali-gpu}
measured:
  step_time: 0.153558 s
  source: NVIDIA MXNet examples, ResNet-50 results, github.com/NVIDIA/DeepLearningExamples at 729963d
