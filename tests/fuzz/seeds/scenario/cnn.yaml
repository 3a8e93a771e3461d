cluster: 2xa100
model:
  type: cnn
  image_size: [32, 24]
  classes: 10
  blocks:
    mixed:
      - concat: [[], [{conv: width / 2, kernel: [1, 3], dilation: 2, norm: group}]]
      - gate: [{pool: average}, {conv: channels, kernel: 1, activation: sigmoid}]
      - residual: [{conv: 2 * inputs, kernel: 3, stride: stride, groups: 1}, {scale: true}]
        shortcut: none
  layers:
    - {block: mixed, width: 8, stride: 2, repeat: 2}
    - {upsample: 2}
    - {pool: max, kernel: 2, padding: 1}
    - {dropout: 0.1}
    - {linear: classes, bias: false}
input: {loader: dali-gpu, dataset: {base: cifar-10, samples: 1e6}, workers_per_node: 4, prefetch: 3}
training: {epochs: 2}
