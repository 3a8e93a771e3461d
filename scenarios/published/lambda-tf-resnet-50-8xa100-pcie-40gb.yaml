# Published as 7197.02 img/s. Not stated there, so assumed: interconnect, image_size, precision.
name: resnet-50 on 8× A100 PCIe 40GB, tf32
cluster: 8xa100-pcie-40gb
model: resnet-50
training: {image_size: 224, global_batch: 1792, micro_batch: 224, precision: tf32, optimizer: sgd}
parallel: {data: 8}
software: {stack: xla, compile: true, layout: nchw}
input: {loader: synthetic}
measured:
  step_time: 0.248992 s
  source: >-
    Lambda TensorFlow, benchmark logs, 2020-21, github.com/lambdal/lambda-tensorflow-benchmark at c17619d
