# Published as 2815.27 img/s. Not stated there, so assumed: interconnect, image_size.
name: resnet-50 on 8× V100 SXM 16GB, fp32
cluster: 8xv100-sxm-16gb
model: resnet-50
training: {image_size: 224, global_batch: 1024, micro_batch: 128, precision: fp32, optimizer: sgd}
parallel: {data: 8}
software: {stack: pytorch, compile: false, layout: nchw}
input: {loader: synthetic}
measured:
  step_time: 0.363731 s
  source: Lambda PyTorch, benchmark logs, 2020-25, github.com/lambdal/deeplearning-benchmark at aa5addb
