source: Liu et al. 2022 (arXiv 2201.03545), section 3 and table 9
common:
  type: cnn
  image_size: 224
  classes: 1000
  blocks:
    convnext:
      - residual:
          - {conv: channels, groups: channels, kernel: 7, bias: true, norm: layer}
          - {conv: 4 * inputs, kernel: 1, activation: gelu}
          - {conv: inputs, kernel: 1}
          - {scale: true}
    downsample:
      - {norm: layer}
      - {conv: 2 * inputs, kernel: 2, stride: 2}
models:
  convnext-tiny:
    layers:
      - {conv: 96, kernel: 4, stride: 4, bias: true, norm: layer}
      - {block: convnext, repeat: 3}
      - {block: downsample}
      - {block: convnext, repeat: 3}
      - {block: downsample}
      - {block: convnext, repeat: 9}
      - {block: downsample}
      - {block: convnext, repeat: 3}
      - {pool: average, norm: layer}
      - {linear: classes}
  convnext-base:
    layers:
      - {conv: 128, kernel: 4, stride: 4, bias: true, norm: layer}
      - {block: convnext, repeat: 3}
      - {block: downsample}
      - {block: convnext, repeat: 3}
      - {block: downsample}
      - {block: convnext, repeat: 27}
      - {block: downsample}
      - {block: convnext, repeat: 3}
      - {pool: average, norm: layer}
      - {linear: classes}
