# Published as 4360.83 img/s. Not stated there, so assumed: image_size, layout.
name: resnet-50 on 4× V100 SXM 16GB, fp16
cluster: {gpu: v100-sxm-16gb, nodes: 1, gpus_per_node: 4, interconnect: nvlink-cube, host: {cpu_cores: 24}}
model: resnet-50
training: {image_size: 224, global_batch: 896, micro_batch: 224, precision: fp16, optimizer: sgd}
parallel: {data: 4}
software: {stack: xla, compile: true, layout: nhwc}
input: {loader: dali-gpu}
measured:
  step_time: 0.205465 s
  source: OneFlow DLPerf, framework benchmarks, 2020-21, github.com/Oneflow-Inc/DLPerf at c89430b
