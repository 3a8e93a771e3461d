source: Simonyan and Zisserman 2014 (arXiv 1409.1556), table 1, column D
common: {type: cnn, image_size: 224, classes: 1000}
models:
  vgg-16:
    layers:
      - {conv: 64, kernel: 3, activation: relu, repeat: 2}
      - {pool: max, kernel: 2}
      - {conv: 128, kernel: 3, activation: relu, repeat: 2}
      - {pool: max, kernel: 2}
      - {conv: 256, kernel: 3, activation: relu, repeat: 3}
      - {pool: max, kernel: 2}
      - {conv: 512, kernel: 3, activation: relu, repeat: 3}
      - {pool: max, kernel: 2}
      - {conv: 512, kernel: 3, activation: relu, repeat: 3}
      - {pool: max, kernel: 2}
      - {pool: average, size: 7}
      - {linear: 4096, activation: relu}
      - {dropout: 0.5}
      - {linear: 4096, activation: relu}
      - {dropout: 0.5}
      - {linear: classes}
