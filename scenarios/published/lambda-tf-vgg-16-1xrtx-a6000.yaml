# Published as 727.63 img/s. Not stated there, so assumed: image_size.
name: vgg-16 on 1× RTX A6000, fp16
cluster: 1xrtx-a6000
model: vgg-16
training: {image_size: 224, global_batch: 512, micro_batch: 512, precision: fp16, optimizer: sgd}
parallel: {data: 1}
software: {stack: xla, compile: true, layout: nchw}
input: {loader: synthetic}
measured:
  step_time: 0.703654 s
  source: >-
    Lambda TensorFlow, benchmark logs, 2020-21, github.com/lambdal/lambda-tensorflow-benchmark at c17619d
