source: Radford et al. 2019, table 2, and the configs of its released models
common: {type: transformer, activation: gelu, vocab: 50257, max_seq_len: 1024, unfused_gelu: true, fp32_loss: true}
models:
  gpt2: {layers: 12, hidden: 768, heads: 12, aliases: [gpt2-small, gpt2-124m]}
  gpt2-medium: {layers: 24, hidden: 1024, heads: 16, aliases: [gpt2-355m, gpt2-350m, gpt2-345m]}
  gpt2-large: {layers: 36, hidden: 1280, heads: 20, aliases: [gpt2-774m]}
  gpt2-xl: {layers: 48, hidden: 1600, heads: 25, aliases: [gpt2-1.5b, gpt2-1558m]}
