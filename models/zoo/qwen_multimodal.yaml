source: The configs that Qwen publishes
common: {multimodal: true}
models:
  qwen2-vl-2b: {base: qwen2.5-1.5b, max_seq_len: 32768}
  qwen2.5-vl-3b: {base: qwen2.5-3b, max_seq_len: 128000}
  qwen2.5-vl-7b: {base: qwen2.5-7b, max_seq_len: 128000, aliases: [qwen2-vl-7b]}
  qwen2.5-vl-32b: {base: qwen2.5-32b, max_seq_len: 128000}
  qwen2.5-vl-72b: {base: qwen2.5-72b, max_seq_len: 128000}
  qwen2.5-omni-7b: {base: qwen2.5-7b, max_seq_len: 32768}
  qwen3-vl-2b: {base: qwen3-1.7b, max_seq_len: 262144}
  qwen3-vl-4b: {base: qwen3-4b, max_seq_len: 262144}
  qwen3-vl-8b: {base: qwen3-8b, max_seq_len: 262144}
  qwen3-vl-32b: {base: qwen3-32b, max_seq_len: 262144}
  qwen3-vl-30b-a3b: {base: qwen3-30b-a3b, max_seq_len: 262144}
  qwen3-vl-235b-a22b: {base: qwen3-235b-a22b, max_seq_len: 262144}
  qwen3-omni-30b-a3b: {base: qwen3-30b-a3b, vocab: 152064, max_seq_len: 65536}
