source: Tan and Le 2019 (arXiv 1905.11946), table 1, with widths and depths rounded as in torchvision
common:
  type: cnn
  classes: 1000
  blocks:
    excite:
      - gate:
          - {pool: average}
          - {conv: width, kernel: 1, activation: silu}
          - {conv: inputs, kernel: 1, activation: sigmoid}
    separable:
      - residual:
          - {conv: channels, groups: channels, kernel: 3, norm: batch, activation: silu}
          - {block: excite, width: inputs / 4}
          - {conv: width, kernel: 1, norm: batch}
        shortcut: none
    inverted:
      - residual:
          - {conv: 6 * inputs, kernel: 1, norm: batch, activation: silu}
          - {conv: channels, groups: channels, kernel: kernel, stride: stride, norm: batch, activation: silu}
          - {block: excite, width: inputs / 4}
          - {conv: width, kernel: 1, norm: batch}
        shortcut: none
models:
  efficientnet-b0:
    image_size: 224
    layers:
      - {conv: 32, kernel: 3, stride: 2, norm: batch, activation: silu}
      - {block: separable, width: 16}
      - {block: inverted, width: 24, kernel: 3, stride: 2, repeat: 2}
      - {block: inverted, width: 40, kernel: 5, stride: 2, repeat: 2}
      - {block: inverted, width: 80, kernel: 3, stride: 2, repeat: 3}
      - {block: inverted, width: 112, kernel: 5, repeat: 3}
      - {block: inverted, width: 192, kernel: 5, stride: 2, repeat: 4}
      - {block: inverted, width: 320, kernel: 3}
      - {conv: 1280, kernel: 1, norm: batch, activation: silu}
      - {pool: average}
      - {dropout: 0.2}
      - {linear: classes}
  efficientnet-b4:
    image_size: 380
    layers:
      - {conv: 48, kernel: 3, stride: 2, norm: batch, activation: silu}
      - {block: separable, width: 24, repeat: 2}
      - {block: inverted, width: 32, kernel: 3, stride: 2, repeat: 4}
      - {block: inverted, width: 56, kernel: 5, stride: 2, repeat: 4}
      - {block: inverted, width: 112, kernel: 3, stride: 2, repeat: 6}
      - {block: inverted, width: 160, kernel: 5, repeat: 6}
      - {block: inverted, width: 272, kernel: 5, stride: 2, repeat: 8}
      - {block: inverted, width: 448, kernel: 3, repeat: 2}
      - {conv: 1792, kernel: 1, norm: batch, activation: silu}
      - {pool: average}
      - {dropout: 0.4}
      - {linear: classes}
