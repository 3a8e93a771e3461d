x-shared: &slow {gpu: 1, count: 2, speed: 80%}
model:
  type: cnn
  image_size: [32, 48]
  blocks: {unit: [{residual: [{conv: width, kernel: 3, norm: batch}], activation: relu}]}
  layers: [{conv: 8, kernel: 3, stride: 2}, {block: unit, width: 8, repeat: 2}, {pool: average}, {linear: classes}]
cluster: 4xa100
training: {epochs: 3}
input: {loader: dali-cpu, dataset: {base: imagenet, samples: 1M}, workers_per_node: 8}
faults: {slow_gpus: [*slow], degraded_links: [{<<: *slow, link: pcie}]}
reliability: {gpu_mtbf: 5 years, restart: 10 min}
economics: {basis: owned, gpu_price: 9000, lifetime: 3 years}
