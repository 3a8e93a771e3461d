# Published as 1492 img/s. Not stated there, so assumed: cpu_cores.
name: resnet-50 on 1× V100 SXM 32GB, fp16
cluster: {gpu: v100-sxm-32gb, nodes: 1, gpus_per_node: 1, host: {cpu_cores: 48}}
model: resnet-50
training: {image_size: 224, global_batch: 256, micro_batch: 256, precision: fp16, optimizer: sgd}
parallel: {data: 1}
software: {stack: native, compile: true, layout: nhwc}
input: {loader: dali-gpu}
measured:
  step_time: 0.171582 s
  source: NVIDIA MXNet examples, ResNet-50 results, github.com/NVIDIA/DeepLearningExamples at 729963d
