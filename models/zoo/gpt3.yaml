# The paper's table prints two shapes whose heads do not multiply to their width. As in the open
# reproductions, the 1.3B model has 16 heads here (not 24) and the 13B model a width of 5120 (not 5140).
source: Brown et al. 2020 (arXiv 2005.14165), table 2.1, with dense attention in every layer
common: {type: transformer, activation: gelu, vocab: 50257, max_seq_len: 2048}
models:
  gpt3-125m: {layers: 12, hidden: 768, heads: 12, aliases: [gpt3-small]}
  gpt3-350m: {layers: 24, hidden: 1024, heads: 16, aliases: [gpt3-medium]}
  gpt3-760m: {layers: 24, hidden: 1536, heads: 16, aliases: [gpt3-large]}
  gpt3-1.3b: {layers: 24, hidden: 2048, heads: 16, aliases: [gpt3-xl]}
  gpt3-2.7b: {layers: 32, hidden: 2560, heads: 32}
  gpt3-6.7b: {layers: 32, hidden: 4096, heads: 32}
  gpt3-13b: {layers: 40, hidden: 5120, heads: 40}
  gpt3-175b: {layers: 96, hidden: 12288, heads: 96, aliases: [gpt3, gpt-175b]}
