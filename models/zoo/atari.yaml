# The 19 outputs are Atari's 18 actions and the value.
common: {type: cnn, channels: 4, image_size: 84, classes: 19}
models:
  nature-cnn:
    source: Mnih et al. 2015 (Nature 518), Methods
    layers:
      - {conv: 32, kernel: 8, stride: 4, padding: 0, activation: relu}
      - {conv: 64, kernel: 4, stride: 2, padding: 0, activation: relu}
      - {conv: 64, kernel: 3, padding: 0, activation: relu}
      - {linear: 512, activation: relu}
      - {linear: classes}
  impala-cnn:
    source: Espeholt et al. 2018 (arXiv 1802.01561), figure 3, the large network without its LSTM
    blocks:
      stage:
        - {conv: width, kernel: 3}
        - {pool: max, kernel: 3, stride: 2, padding: 1}
        - residual:
            - {activation: relu}
            - {conv: width, kernel: 3, activation: relu}
            - {conv: width, kernel: 3}
          repeat: 2
    layers:
      - {block: stage, width: 16}
      - {block: stage, width: 32, repeat: 2}
      - {activation: relu}
      - {linear: 256, activation: relu}
      - {linear: classes}
