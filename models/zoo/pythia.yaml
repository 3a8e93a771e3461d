source: Biderman et al. 2023 (arXiv 2304.01373), table 1, and the configs that EleutherAI publishes
common:
  {type: transformer, activation: gelu, fp32_loss: true, positions: rotary, tied_embeddings: false, vocab: 50304,
   max_seq_len: 2048}
models:
  pythia-70m: {layers: 6, hidden: 512, heads: 8}
  pythia-160m: {layers: 12, hidden: 768, heads: 12}
  pythia-410m: {layers: 24, hidden: 1024, heads: 16}
  pythia-1b: {layers: 16, hidden: 2048, heads: 8}
  pythia-1.4b: {layers: 24, hidden: 2048, heads: 16}
  pythia-2.8b: {layers: 32, hidden: 2560, heads: 32}
  pythia-6.9b: {layers: 32, hidden: 4096, heads: 32, vocab: 50432}
  pythia-12b: {layers: 36, hidden: 5120, heads: 40, vocab: 50688}
  gpt-neox-20b:
    {layers: 44, hidden: 6144, heads: 64, vocab: 50432, source: Black et al. 2022 (arXiv 2204.06745)}
