# Models that scripts/capture_zoo.py records with PyTorch. Each recording is in captured/, and states the sizes
# of its inputs. The diffusion models are their denoisers alone, as when latents and text embeddings are stored.
source: the architecture's published configuration
common: {type: captured}
models:
  sd-1.5:
    {builtin: sd-1.5, aliases: [stable-diffusion-1.5, stable-diffusion-v1-5, sd-1.5-unet],
     source: "Rombach et al. 2022 (arXiv 2112.10752), in diffusers: the U-Net alone, at 512 pixels"}
  sdxl:
    {builtin: sdxl, aliases: [stable-diffusion-xl, stable-diffusion-xl-base-1.0, sdxl-unet],
     source: "Podell et al. 2023 (arXiv 2307.01952), in diffusers: the U-Net alone, at 1,024 pixels"}
  flux.1-dev:
    {builtin: flux.1-dev, aliases: [flux-dev, flux-1-dev],
     source: "Black Forest Labs' FLUX.1 [dev], in diffusers: the transformer alone, at 1,024 pixels"}
  dit-xl-2:
    {builtin: dit-xl-2, aliases: [dit-xl-2-256],
     source: "Peebles and Xie 2023 (arXiv 2212.09748), in diffusers, which repeats the embedders in every block
       (the paper's has 675M parameters): at 256 pixels"}
  wan2.1-t2v-1.3b:
    {builtin: wan2.1-t2v-1.3b, aliases: [wan2.1-t2v-1.3b-diffusers],
     source: "Wan Team 2025 (arXiv 2503.20314), in diffusers: the transformer alone, on 81 frames of 480×832"}
  mask-rcnn-r50:
    {builtin: mask-rcnn-r50, aliases: [maskrcnn-resnet50-fpn],
     source: "He et al. 2017 (arXiv 1703.06870), in torchvision, with every layer trained and eight objects an image"}
  retinanet-r50:
    {builtin: retinanet-r50, aliases: [retinanet-resnet50-fpn],
     source: "Lin et al. 2017 (arXiv 1708.02002), in torchvision, with every layer trained and eight objects an image"}
  detr-r50:
    {builtin: detr-r50, aliases: [detr-resnet-50],
     source: "Carion et al. 2020 (arXiv 2005.12872), in Transformers, with eight objects an image"}
  deeplabv3-r50:
    {builtin: deeplabv3-r50, aliases: [deeplabv3-resnet50],
     source: "Chen et al. 2017 (arXiv 1706.05587), in torchvision, with the auxiliary head and 21 classes"}
  segformer-b0:
    {builtin: segformer-b0, source: "Xie et al. 2021 (arXiv 2105.15203), in Transformers, with 150 classes"}
  videomae-base:
    {builtin: videomae-base,
     source: "Tong et al. 2022 (arXiv 2203.12602), in Transformers: fine-tuning for 400 classes"}
  whisper-small:
    {builtin: whisper-small,
     source: "Radford et al. 2022 (arXiv 2212.04356), in Transformers: 30 s of sound and 128 tokens"}
  clip-vit-b-32:
    {builtin: clip-vit-b-32, aliases: [clip-vit-base-patch32],
     source: "Radford et al. 2021 (arXiv 2103.00020), in Transformers, with the loss over one GPU's batch"}
  swin-tiny:
    {builtin: swin-tiny, aliases: [swin-t, swin-tiny-patch4-window7-224],
     source: "Liu et al. 2021 (arXiv 2103.14030), in timm"}
  llava-1.5-7b:
    {builtin: llava-1.5-7b,
     source: "Liu et al. 2023 (arXiv 2310.03744), in Transformers, with the vision tower trained too: 576 of its
       1,024 tokens are the image"}
