# Published as 3035.38 img/s. Not stated there, so assumed: interconnect, image_size.
name: resnet-50 on 4× RTX A6000, fp16
cluster: 4xrtx-a6000
model: resnet-50
training: {image_size: 224, global_batch: 3712, micro_batch: 928, precision: fp16, optimizer: sgd}
parallel: {data: 4}
software: {stack: pytorch, compile: false, layout: nchw}
input: {loader: synthetic}
measured:
  step_time: 1.22291 s
  source: Lambda PyTorch, benchmark logs, 2020-25, github.com/lambdal/deeplearning-benchmark at aa5addb
