source: He et al. 2015 (arXiv 1512.03385), table 1, with the stride on the 3×3 convolution (v1.5), as in torchvision
common: {type: cnn, image_size: 224, classes: 1000}
models:
  resnet-18:
    blocks: &basic
      basic:
        - residual:
            - {conv: width, kernel: 3, stride: stride, norm: batch, activation: relu}
            - {conv: width, kernel: 3, norm: batch}
          shortcut: [{conv: width, kernel: 1, stride: stride, norm: batch}]
          activation: relu
    layers:
      - &stem {conv: 64, kernel: 7, stride: 2, norm: batch, activation: relu}
      - &pool {pool: max, kernel: 3, stride: 2, padding: 1}
      - {block: basic, width: 64, repeat: 2}
      - {block: basic, width: 128, stride: 2, repeat: 2}
      - {block: basic, width: 256, stride: 2, repeat: 2}
      - {block: basic, width: 512, stride: 2, repeat: 2}
      - {pool: average}
      - {linear: classes}
  resnet-34:
    blocks: *basic
    layers:
      - *stem
      - *pool
      - {block: basic, width: 64, repeat: 3}
      - {block: basic, width: 128, stride: 2, repeat: 4}
      - {block: basic, width: 256, stride: 2, repeat: 6}
      - {block: basic, width: 512, stride: 2, repeat: 3}
      - {pool: average}
      - {linear: classes}
  resnet-50:
    blocks: &bottleneck
      bottleneck:
        - residual:
            - {conv: width, kernel: 1, norm: batch, activation: relu}
            - {conv: width, kernel: 3, stride: stride, norm: batch, activation: relu}
            - {conv: 4 * width, kernel: 1, norm: batch}
          shortcut: [{conv: 4 * width, kernel: 1, stride: stride, norm: batch}]
          activation: relu
    layers:
      - *stem
      - *pool
      - {block: bottleneck, width: 64, repeat: 3}
      - {block: bottleneck, width: 128, stride: 2, repeat: 4}
      - {block: bottleneck, width: 256, stride: 2, repeat: 6}
      - {block: bottleneck, width: 512, stride: 2, repeat: 3}
      - {pool: average}
      - {linear: classes}
  resnet-101:
    blocks: *bottleneck
    layers:
      - *stem
      - *pool
      - {block: bottleneck, width: 64, repeat: 3}
      - {block: bottleneck, width: 128, stride: 2, repeat: 4}
      - {block: bottleneck, width: 256, stride: 2, repeat: 23}
      - {block: bottleneck, width: 512, stride: 2, repeat: 3}
      - {pool: average}
      - {linear: classes}
  resnet-152:
    blocks: *bottleneck
    layers:
      - *stem
      - *pool
      - {block: bottleneck, width: 64, repeat: 3}
      - {block: bottleneck, width: 128, stride: 2, repeat: 8}
      - {block: bottleneck, width: 256, stride: 2, repeat: 36}
      - {block: bottleneck, width: 512, stride: 2, repeat: 3}
      - {pool: average}
      - {linear: classes}
  resnext-50:
    aliases: [resnext-50-32x4d]
    source: Xie et al. 2016 (arXiv 1611.05431), table 1, with 32 groups of 4 channels
    blocks: &grouped
      bottleneck:
        - residual:
            - {conv: width, kernel: 1, norm: batch, activation: relu}
            - {conv: width, kernel: 3, stride: stride, groups: 32, norm: batch, activation: relu}
            - {conv: 2 * width, kernel: 1, norm: batch}
          shortcut: [{conv: 2 * width, kernel: 1, stride: stride, norm: batch}]
          activation: relu
    layers:
      - *stem
      - *pool
      - {block: bottleneck, width: 128, repeat: 3}
      - {block: bottleneck, width: 256, stride: 2, repeat: 4}
      - {block: bottleneck, width: 512, stride: 2, repeat: 6}
      - {block: bottleneck, width: 1024, stride: 2, repeat: 3}
      - {pool: average}
      - {linear: classes}
  resnext-101:
    aliases: [resnext-101-32x4d]
    source: Xie et al. 2016 (arXiv 1611.05431), table 1, with 32 groups of 4 channels
    blocks: *grouped
    layers:
      - *stem
      - *pool
      - {block: bottleneck, width: 128, repeat: 3}
      - {block: bottleneck, width: 256, stride: 2, repeat: 4}
      - {block: bottleneck, width: 512, stride: 2, repeat: 23}
      - {block: bottleneck, width: 1024, stride: 2, repeat: 3}
      - {pool: average}
      - {linear: classes}
