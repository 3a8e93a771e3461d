# Times are those of one server core of 2016 to 2020, for one ImageNet file cropped to 224 pixels a side.
# `rigsim-fit vision` fits the numbers marked "time" to the published runs of docs/accuracy.md. A mark gives
# the estimate that the fit is pulled towards, and the factor by which that may be off.
host:
  source: >-
    Mohan et al. 2021 (arXiv 2007.06775), section 4: with room for 35% of the data, the page cache answered 15%
    of the reads. The cache's share of RAM is an estimate.
  second_thread_gain: 0.3734 # time: 0.3 x1.15
  cache_share: 0.8
  cache_exponent: 1.8
loaders:
  synthetic:
    description: One batch that stays on the GPU, as benchmarks use
    synthetic: true
  torchvision:
    description: PyTorch's DataLoader with Pillow; the training loop copies each batch
    source: >-
      Oneflow-Inc/DLPerf (134 images/s a worker) and yaysummeriscoming/DALI_pytorch_demo (176 a core).
      Decoding alone: ternaus/imread_benchmark.
    decodes_images: true
    decode_time: 2.5 ms
    augment_time: 3.713 ms # time: 4.2 ms x1.25
    element_bytes: 4
  tf-data:
    description: TensorFlow's tf.data, with prefetching to the GPU
    source: tensorpack/benchmarks (275 images/s a core) and Oneflow-Inc/DLPerf (329 a core).
    decodes_images: true
    overlaps_copy: true
    decode_time: 1.8 ms
    augment_time: 1.257 ms # time: 1.5 ms x1.5
    element_bytes: 4
  dali-cpu:
    description: NVIDIA DALI, decoding and resizing on the CPU
    source: Oneflow-Inc/DLPerf (280 images/s a thread) and yaysummeriscoming/DALI_pytorch_demo (303 a core).
    decodes_images: true
    overlaps_copy: true
    decode_time: 2 ms
    augment_time: 1.5 ms
    element_bytes: 1
  dali-gpu:
    description: NVIDIA DALI, with entropy decoding on the CPU and the rest on the GPU
    source: >-
      yaysummeriscoming/DALI_pytorch_demo (3,910 images/s from 6 cores). The buffers are an estimate from the
      5 GB that Mohan et al. 2021 (arXiv 2007.06775) saw, taken to be for 512 images.
    decodes_images: true
    overlaps_copy: true
    decode_time: 1.5 ms
    gpu_traffic: 22.69 MB # time: 20 MB x1.5
    gpu_memory: 10 MB
    element_bytes: 4
  custom:
    description: Any other, for text too; give its cpu_time_per_sample
    overlaps_copy: true
    element_bytes: 4
