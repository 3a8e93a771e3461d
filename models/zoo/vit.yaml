source: Dosovitskiy et al. 2021 (arXiv 2010.11929), table 1, with a classifier for 1,000 classes
common: {type: transformer, activation: gelu, patch_size: 16, image_size: 224, classes: 1000}
models:
  vit-s-16:
    {layers: 12, hidden: 384, heads: 6, aliases: [vit-s, vit-small, vit-small-patch16-224, deit-small],
     source: "Touvron et al. 2021 (arXiv 2012.12877), table 1"}
  vit-b-16: {layers: 12, hidden: 768, heads: 12, aliases: [vit-b, vit-base, vit-base-patch16-224]}
  vit-l-16: {layers: 24, hidden: 1024, heads: 16, aliases: [vit-l, vit-large, vit-large-patch16-224]}
