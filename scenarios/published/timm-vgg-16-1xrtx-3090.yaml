# Published as 465.36 img/s; 824.954 ms/step. Not stated there, so assumed: compile.
name: vgg-16 on 1× RTX 3090, fp16
cluster: 1xrtx-3090
model: vgg-16
training: {image_size: 224, global_batch: 384, micro_batch: 384, precision: fp16, optimizer: sgd}
parallel: {data: 1}
software: {stack: pytorch, compile: false, layout: nchw}
input: {loader: synthetic}
measured:
  step_time: 0.825168 s
  source: The timm project, training benchmarks, 2022, github.com/huggingface/pytorch-image-models at aa4b585
