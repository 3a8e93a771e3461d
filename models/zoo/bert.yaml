source: Devlin et al. 2019 (arXiv 1810.04805), and the configs that Google publishes
common:
  {type: transformer, activation: gelu, causal: false, vocab: 30522, max_seq_len: 512, token_types: 2,
   pooler: true}
models:
  bert-base: {layers: 12, hidden: 768, heads: 12, aliases: [bert, bert-base-uncased]}
  bert-large: {layers: 24, hidden: 1024, heads: 16, aliases: [bert-large-uncased]}
