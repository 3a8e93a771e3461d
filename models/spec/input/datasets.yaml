datasets:
  imagenet:
    description: ImageNet-1k's training images, as JPEG files
    source: Russakovsky et al. 2015 (arXiv 1409.0575); its 146 GB from Mohan et al. 2021 (arXiv 2007.06775)
    samples: 1281167
    bytes_per_sample: 114 kB
  cifar-10:
    description: CIFAR-10's training images, 32 pixels a side and not compressed
    source: Krizhevsky 2009, Learning Multiple Layers of Features from Tiny Images
    samples: 50000
    bytes_per_sample: 3072 B
