# Published as 1751.72 img/s; 291.183 ms/step. Not stated there, so assumed: compile.
name: efficientnet-b0 on 1× RTX 3090, fp16
cluster: 1xrtx-3090
model: efficientnet-b0
training: {image_size: 224, global_batch: 512, micro_batch: 512, precision: fp16, optimizer: sgd}
parallel: {data: 1}
software: {stack: pytorch, compile: false, layout: nhwc}
input: {loader: synthetic}
measured:
  step_time: 0.292284 s
  source: The timm project, training benchmarks, 2022, github.com/huggingface/pytorch-image-models at aa4b585
