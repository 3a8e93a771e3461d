source: Raffel et al. 2020 (arXiv 1910.10683), section 3.7, and the configs that Google publishes
common:
  {type: transformer, activation: relu, norm: rms, positions: relative, qkv_bias: false, output_bias: false,
   mlp_bias: false, vocab: 32128, max_seq_len: 512}
models:
  t5-small: {layers: 6, encoder_layers: 6, hidden: 512, heads: 8}
  t5-base: {layers: 12, encoder_layers: 12, hidden: 768, heads: 12}
  t5-large: {layers: 24, encoder_layers: 24, hidden: 1024, heads: 16}
  t5-3b: {layers: 24, encoder_layers: 24, hidden: 1024, heads: 32, head_dim: 128, ffn: 16384}
  t5-11b: {layers: 24, encoder_layers: 24, hidden: 1024, heads: 128, head_dim: 128, ffn: 65536}
