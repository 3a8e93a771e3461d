source: Sandler et al. 2018 (arXiv 1801.04381), table 2
common: {type: cnn, image_size: 224, classes: 1000}
models:
  mobilenet-v2:
    blocks:
      inverted:
        - residual:
            - {conv: 6 * inputs, kernel: 1, norm: batch, activation: relu6}
            - {conv: channels, groups: channels, kernel: 3, stride: stride, norm: batch, activation: relu6}
            - {conv: width, kernel: 1, norm: batch}
          shortcut: none
    layers:
      - {conv: 32, kernel: 3, stride: 2, norm: batch, activation: relu6}
      - {conv: channels, groups: channels, kernel: 3, norm: batch, activation: relu6}
      - {conv: 16, kernel: 1, norm: batch}
      - {block: inverted, width: 24, stride: 2, repeat: 2}
      - {block: inverted, width: 32, stride: 2, repeat: 3}
      - {block: inverted, width: 64, stride: 2, repeat: 4}
      - {block: inverted, width: 96, repeat: 3}
      - {block: inverted, width: 160, stride: 2, repeat: 3}
      - {block: inverted, width: 320}
      - {conv: 1280, kernel: 1, norm: batch, activation: relu6}
      - {pool: average}
      - {dropout: 0.2}
      - {linear: classes}
