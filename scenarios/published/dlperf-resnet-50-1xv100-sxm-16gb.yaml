# Published as 306.35 img/s. Not stated there, so assumed: image_size, layout.
name: resnet-50 on 1× V100 SXM 16GB, fp32
cluster: {gpu: v100-sxm-16gb, nodes: 1, gpus_per_node: 1, host: {cpu_cores: 24}}
model: resnet-50
training: {image_size: 224, global_batch: 128, micro_batch: 128, precision: fp32, optimizer: sgd}
parallel: {data: 1}
software: {stack: pytorch, compile: false, layout: nchw}
input: {loader: torchvision, workers_per_node: 8}
measured:
  step_time: 0.417823 s
  source: OneFlow DLPerf, framework benchmarks, 2020-21, github.com/Oneflow-Inc/DLPerf at c89430b
