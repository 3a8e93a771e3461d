# What Transformers 5.27 assumes for the keys that a config leaves out, by model_type; false and 0 go without saying.
# A type that is not listed has the defaults of its family in families.yaml. Each row is `TYPE: {...}`, flat.
llama: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048}
olmo: {vocab_size: 50304, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32, num_attention_heads: 32,
  max_position_embeddings: 2048}
internlm3: {vocab_size: 128512, hidden_size: 4096, intermediate_size: 10240, num_hidden_layers: 48,
  num_attention_heads: 32, num_key_value_heads: 2, max_position_embeddings: 32768, head_dim: 128}
exaone: {vocab_size: 102400, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 4096}
helium: {vocab_size: 48000, hidden_size: 2560, intermediate_size: 7040, num_hidden_layers: 24,
  num_attention_heads: 20, num_key_value_heads: 20, head_dim: 128, max_position_embeddings: 4096}
llama4_text: {vocab_size: 202048, hidden_size: 5120, intermediate_size: 8192, intermediate_size_mlp: 16384,
  num_hidden_layers: 48, num_attention_heads: 40, num_key_value_heads: 8, head_dim: 128,
  max_position_embeddings: 131072, num_experts_per_tok: 1, num_local_experts: 16, interleave_moe_layer_step: 1,
  use_qk_norm: true, no_rope_layer_interval: 4, attention_chunk_size: 8192}
mllama_text_model: {vocab_size: 128256, hidden_size: 4096, num_hidden_layers: 40, num_attention_heads: 32,
  num_key_value_heads: 8, intermediate_size: 14336, max_position_embeddings: 131072}
mistral: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072, sliding_window: 4096}
ministral3: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 34,
  num_attention_heads: 32, num_key_value_heads: 8, head_dim: 128, max_position_embeddings: 262144}
mixtral: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072, num_experts_per_tok: 2,
  num_local_experts: 8}
qwen2: {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 32768, sliding_window: 4096,
  max_window_layers: 28}
qwen2_vl_text: {vocab_size: 152064, hidden_size: 8192, intermediate_size: 29568, num_hidden_layers: 80,
  num_attention_heads: 64, num_key_value_heads: 8, max_position_embeddings: 32768, sliding_window: 4096,
  max_window_layers: 80}
qwen2_5_vl_text: {vocab_size: 152064, hidden_size: 8192, intermediate_size: 29568, num_hidden_layers: 80,
  num_attention_heads: 64, num_key_value_heads: 8, max_position_embeddings: 32768, sliding_window: 4096,
  max_window_layers: 80}
qwen2_5_omni_text: {vocab_size: 152064, hidden_size: 3584, intermediate_size: 18944, num_hidden_layers: 28,
  num_attention_heads: 28, num_key_value_heads: 4, max_position_embeddings: 32768, sliding_window: 32768,
  max_window_layers: 28}
qwen2_moe: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632, num_hidden_layers: 24,
  num_attention_heads: 16, num_key_value_heads: 16, max_position_embeddings: 32768, sliding_window: 4096,
  max_window_layers: 28, decoder_sparse_step: 1, moe_intermediate_size: 1408, shared_expert_intermediate_size: 5632,
  num_experts_per_tok: 4, num_experts: 60, qkv_bias: true}
qwen3: {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 32, head_dim: 128, max_position_embeddings: 32768,
  sliding_window: 4096, max_window_layers: 28}
qwen3_vl_text: {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 32, head_dim: 128, max_position_embeddings: 128000}
qwen3_moe: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 6144, num_hidden_layers: 24,
  num_attention_heads: 32, num_key_value_heads: 4, max_position_embeddings: 32768, sliding_window: 4096,
  decoder_sparse_step: 1, moe_intermediate_size: 768, num_experts_per_tok: 8, num_experts: 128}
qwen3_vl_moe_text: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632, num_hidden_layers: 24,
  num_attention_heads: 16, num_key_value_heads: 16, max_position_embeddings: 128000, tie_word_embeddings: true,
  decoder_sparse_step: 1, moe_intermediate_size: 1408, num_experts_per_tok: 4, num_experts: 60}
qwen3_omni_moe_text: {vocab_size: 3584, hidden_size: 2048, intermediate_size: 18944, num_hidden_layers: 28,
  num_attention_heads: 28, num_key_value_heads: 4, max_position_embeddings: 32768, decoder_sparse_step: 1,
  moe_intermediate_size: 768, num_experts_per_tok: 8, num_experts: 128}
qwen3_5_text: {vocab_size: 248320, hidden_size: 4096, intermediate_size: 12288, num_hidden_layers: 32,
  num_attention_heads: 16, num_key_value_heads: 4, max_position_embeddings: 32768, head_dim: 256,
  linear_conv_kernel_dim: 4, linear_key_head_dim: 128, linear_value_head_dim: 128, linear_num_key_heads: 16,
  linear_num_value_heads: 32}
qwen3_next: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632, num_hidden_layers: 48,
  num_attention_heads: 16, num_key_value_heads: 2, max_position_embeddings: 32768, head_dim: 256,
  linear_conv_kernel_dim: 4, linear_key_head_dim: 128, linear_value_head_dim: 128, linear_num_key_heads: 16,
  linear_num_value_heads: 32, decoder_sparse_step: 1, moe_intermediate_size: 512,
  shared_expert_intermediate_size: 512, num_experts_per_tok: 10, num_experts: 512}
qwen3_5_moe_text: {vocab_size: 248320, hidden_size: 2048, num_hidden_layers: 40, num_attention_heads: 16,
  num_key_value_heads: 2, max_position_embeddings: 32768, head_dim: 256, linear_conv_kernel_dim: 4,
  linear_key_head_dim: 128, linear_value_head_dim: 128, linear_num_key_heads: 16, linear_num_value_heads: 32,
  moe_intermediate_size: 512, shared_expert_intermediate_size: 512, num_experts_per_tok: 8, num_experts: 256}
gemma: {vocab_size: 256000, hidden_size: 3072, intermediate_size: 24576, num_hidden_layers: 28,
  num_attention_heads: 16, num_key_value_heads: 16, head_dim: 256, hidden_act: gelu_pytorch_tanh,
  max_position_embeddings: 8192, tie_word_embeddings: true}
gemma2: {vocab_size: 256000, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26,
  num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256, hidden_activation: gelu_pytorch_tanh,
  max_position_embeddings: 8192, tie_word_embeddings: true, sliding_window: 4096, final_logit_softcapping: 30.0,
  attn_logit_softcapping: 50.0}
gemma3_text: {vocab_size: 262208, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26,
  num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256, hidden_activation: gelu_pytorch_tanh,
  max_position_embeddings: 131072, tie_word_embeddings: true, sliding_window: 4096}
gemma3n_text: {vocab_size: 262400, hidden_size: 2048, intermediate_size: 16384, num_hidden_layers: 35,
  num_attention_heads: 8, num_key_value_heads: 2, head_dim: 256, hidden_activation: gelu_pytorch_tanh,
  max_position_embeddings: 32768, tie_word_embeddings: true, sliding_window: 512, final_logit_softcapping: 30.0,
  hidden_size_per_layer_input: 256, altup_num_inputs: 4, num_kv_shared_layers: 15, laurel_rank: 64}
gemma4_text: {vocab_size: 262144, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 30,
  num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256, hidden_activation: gelu_pytorch_tanh,
  max_position_embeddings: 131072, tie_word_embeddings: true, sliding_window: 512, hidden_size_per_layer_input: 256}
gemma4_unified_text: {vocab_size: 262144, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 30,
  num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256, hidden_activation: gelu_pytorch_tanh,
  max_position_embeddings: 262144, tie_word_embeddings: true, sliding_window: 1024,
  use_bidirectional_attention: vision}
gpt_oss: {num_hidden_layers: 36, num_local_experts: 128, vocab_size: 201088, hidden_size: 2880,
  intermediate_size: 2880, head_dim: 64, num_attention_heads: 64, num_key_value_heads: 8, sliding_window: 128,
  max_position_embeddings: 131072, num_experts_per_tok: 4, attention_bias: true}
deepseek_v3: {vocab_size: 129280, hidden_size: 7168, intermediate_size: 18432, moe_intermediate_size: 2048,
  num_hidden_layers: 61, num_attention_heads: 128, num_key_value_heads: 128, n_shared_experts: 1,
  n_routed_experts: 256, kv_lora_rank: 512, q_lora_rank: 1536, qk_rope_head_dim: 64, v_head_dim: 128,
  qk_nope_head_dim: 128, num_experts_per_tok: 8, first_k_dense_replace: 3, max_position_embeddings: 4096}
deepseek_v2: {vocab_size: 102400, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048, kv_lora_rank: 512, q_lora_rank: 1536, n_routed_experts: 64,
  n_shared_experts: 2, qk_nope_head_dim: 128, qk_rope_head_dim: 64, v_head_dim: 128, moe_intermediate_size: 1407}
mistral4: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 12288, moe_intermediate_size: 2048,
  num_hidden_layers: 36, num_attention_heads: 32, num_key_value_heads: 32, n_shared_experts: 1, n_routed_experts: 128,
  kv_lora_rank: 256, q_lora_rank: 1024, qk_rope_head_dim: 64, v_head_dim: 128, qk_nope_head_dim: 64,
  num_experts_per_tok: 4, max_position_embeddings: 1048576}
deepseek_v32: {vocab_size: 129280, hidden_size: 7168, intermediate_size: 18432, moe_intermediate_size: 2048,
  num_hidden_layers: 61, num_attention_heads: 128, num_key_value_heads: 128, n_shared_experts: 1,
  n_routed_experts: 256, kv_lora_rank: 512, q_lora_rank: 1536, qk_rope_head_dim: 64, v_head_dim: 128,
  qk_nope_head_dim: 128, num_experts_per_tok: 8, max_position_embeddings: 163840, index_head_dim: 128,
  index_n_heads: 64, head_dim: 64, first_k_dense_replace: 3}
kimi_linear: {vocab_size: 163840, hidden_size: 2304, intermediate_size: 9216, moe_intermediate_size: 1024,
  num_hidden_layers: 27, num_attention_heads: 32, num_key_value_heads: 32, n_shared_experts: 1, kv_lora_rank: 512,
  qk_rope_head_dim: 64, v_head_dim: 128, qk_nope_head_dim: 128, num_experts_per_tok: 8,
  max_position_embeddings: 1048576, num_local_experts: 256, linear_head_dim: 128, linear_num_heads: 32,
  linear_conv_kernel_dim: 4}
minicpm3: {vocab_size: 73448, hidden_size: 2560, intermediate_size: 6400, num_hidden_layers: 62,
  num_attention_heads: 40, num_key_value_heads: 40, max_position_embeddings: 32768, tie_word_embeddings: true,
  kv_lora_rank: 256, q_lora_rank: 768, qk_nope_head_dim: 64, qk_rope_head_dim: 32}
glm: {vocab_size: 151552, hidden_size: 4096, intermediate_size: 13696, num_hidden_layers: 40, num_attention_heads: 32,
  num_key_value_heads: 2, head_dim: 128, max_position_embeddings: 131072, attention_bias: true}
glm4: {vocab_size: 151552, hidden_size: 4096, intermediate_size: 13696, num_hidden_layers: 40,
  num_attention_heads: 32, num_key_value_heads: 2, head_dim: 128, max_position_embeddings: 131072,
  attention_bias: true}
glm4v_text: {vocab_size: 151552, hidden_size: 4096, intermediate_size: 13696, num_hidden_layers: 40,
  num_attention_heads: 32, num_key_value_heads: 2, max_position_embeddings: 32768}
glm4_moe: {vocab_size: 151552, hidden_size: 4096, intermediate_size: 10944, num_hidden_layers: 46,
  num_attention_heads: 96, num_key_value_heads: 8, max_position_embeddings: 131072, moe_intermediate_size: 1408,
  num_experts_per_tok: 8, n_shared_experts: 1, n_routed_experts: 128, first_k_dense_replace: 1}
glm4v_moe_text: {vocab_size: 151424, hidden_size: 4096, intermediate_size: 10944, num_hidden_layers: 46,
  num_attention_heads: 96, num_key_value_heads: 8, max_position_embeddings: 65536, attention_bias: true,
  moe_intermediate_size: 1408, num_experts_per_tok: 8, n_shared_experts: 1, n_routed_experts: 128,
  first_k_dense_replace: 1}
glm4_moe_lite: {vocab_size: 154880, hidden_size: 2048, intermediate_size: 10240, moe_intermediate_size: 1536,
  num_hidden_layers: 47, num_attention_heads: 20, num_key_value_heads: 20, n_shared_experts: 1, n_routed_experts: 64,
  kv_lora_rank: 512, q_lora_rank: 768, qk_rope_head_dim: 64, v_head_dim: 256, qk_nope_head_dim: 192,
  num_experts_per_tok: 4, max_position_embeddings: 202752}
glm_moe_dsa: {vocab_size: 154880, hidden_size: 6144, intermediate_size: 12288, moe_intermediate_size: 2048,
  num_hidden_layers: 78, num_attention_heads: 64, num_key_value_heads: 64, n_shared_experts: 1, n_routed_experts: 256,
  kv_lora_rank: 512, q_lora_rank: 2048, qk_rope_head_dim: 64, v_head_dim: 256, qk_nope_head_dim: 192,
  num_experts_per_tok: 8, max_position_embeddings: 202752, index_head_dim: 128, index_n_heads: 32, head_dim: 64,
  first_k_dense_replace: 3}
granitemoe: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048, num_local_experts: 8, num_experts_per_tok: 2}
granitemoehybrid: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048, num_local_experts: 8, num_experts_per_tok: 2,
  shared_intermediate_size: 1024, mamba_n_heads: 128, mamba_n_groups: 1, mamba_d_state: 256, mamba_d_head: auto,
  mamba_d_conv: 4, mamba_expand: 2}
bamba: {vocab_size: 128000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 262144, mamba_n_heads: 128,
  mamba_d_head: auto, mamba_n_groups: 1, mamba_d_state: 256, mamba_d_conv: 4, mamba_expand: 2}
olmo2: {vocab_size: 50304, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048}
olmo3: {vocab_size: 50304, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048, sliding_window: 4096}
olmoe: {vocab_size: 50304, hidden_size: 2048, intermediate_size: 2048, num_hidden_layers: 16, num_attention_heads: 16,
  max_position_embeddings: 4096, num_experts_per_tok: 8, num_experts: 64}
flex_olmo: {vocab_size: 100352, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 4096, num_experts_per_tok: 5, num_experts: 7}
minimax_m2: {vocab_size: 200064, hidden_size: 3072, intermediate_size: 1536, num_hidden_layers: 62,
  num_attention_heads: 48, num_key_value_heads: 8, head_dim: 128, max_position_embeddings: 196608,
  num_experts_per_tok: 8, num_local_experts: 256}
olmo_hybrid: {vocab_size: 100352, hidden_size: 3840, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 30, max_position_embeddings: 65536, linear_conv_kernel_dim: 4}
phi: {vocab_size: 51200, hidden_size: 2048, intermediate_size: 8192, num_hidden_layers: 24, num_attention_heads: 32,
  hidden_act: gelu_new, max_position_embeddings: 2048}
phi3: {vocab_size: 32064, hidden_size: 3072, intermediate_size: 8192, num_hidden_layers: 32, num_attention_heads: 32,
  max_position_embeddings: 4096}
phi4_multimodal: {vocab_size: 200064, hidden_size: 3072, intermediate_size: 8192, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072}
phimoe: {vocab_size: 32064, hidden_size: 4096, intermediate_size: 6400, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072, num_experts_per_tok: 2,
  num_local_experts: 16}
nemotron: {vocab_size: 256000, hidden_size: 6144, intermediate_size: 24576, num_hidden_layers: 32,
  num_attention_heads: 48, hidden_act: relu2, max_position_embeddings: 4096}
arcee: {vocab_size: 32000, hidden_size: 2560, intermediate_size: 18432, num_hidden_layers: 32,
  num_attention_heads: 32, hidden_act: relu2, max_position_embeddings: 4096}
apertus: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, hidden_act: xielu, max_position_embeddings: 65536}
nemotron_h: {vocab_size: 131072, hidden_size: 4096, num_attention_heads: 32, num_key_value_heads: 8, head_dim: 128,
  max_position_embeddings: 4096, intermediate_size: 21504, mlp_hidden_act: relu2, ssm_state_size: 128,
  mamba_num_heads: 128, mamba_head_dim: 64, n_groups: 8, conv_kernel: 4, expand: 2, n_routed_experts: 8,
  n_shared_experts: 1, moe_intermediate_size: 7688, moe_shared_expert_intermediate_size: 7688, num_experts_per_tok: 2}
mamba: {vocab_size: 50280, hidden_size: 768, state_size: 16, num_hidden_layers: 32, expand: 2, conv_kernel: 4,
  hidden_act: silu, tie_word_embeddings: true}
mamba2: {num_heads: 128, head_dim: 64, vocab_size: 32768, hidden_size: 4096, state_size: 128, num_hidden_layers: 64,
  expand: 2, conv_kernel: 4, n_groups: 8, hidden_act: silu}
jamba: {vocab_size: 65536, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 262144, num_experts_per_tok: 2,
  num_experts: 16, expert_layer_period: 2, expert_layer_offset: 1, attn_layer_period: 8, attn_layer_offset: 4,
  mamba_d_state: 16, mamba_d_conv: 4, mamba_expand: 2}
falcon_h1: {vocab_size: 128000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 8192, mamba_d_ssm: 1024,
  mamba_n_heads: 128, mamba_d_head: auto, mamba_n_groups: 1, mamba_d_state: 256, mamba_d_conv: 4, mamba_expand: 2}
lfm2: {vocab_size: 65536, hidden_size: 2560, intermediate_size: 12288, num_hidden_layers: 32, num_attention_heads: 32,
  num_key_value_heads: 8, max_position_embeddings: 128000, tie_word_embeddings: true, conv_L_cache: 3,
  block_multiple_of: 256, block_ffn_dim_multiplier: 1.0, block_auto_adjust_ff_dim: true}
lfm2_moe: {vocab_size: 65536, hidden_size: 2048, intermediate_size: 7168, moe_intermediate_size: 1792,
  num_hidden_layers: 32, tie_word_embeddings: true, max_position_embeddings: 128000, num_attention_heads: 32,
  num_key_value_heads: 8, conv_L_cache: 3, num_dense_layers: 2, num_experts_per_tok: 4, num_experts: 32}
minimax: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072, num_experts_per_tok: 2,
  num_local_experts: 8}
mimo_v2_flash: {vocab_size: 152576, hidden_size: 4096, intermediate_size: 16384, num_hidden_layers: 48,
  num_attention_heads: 64, num_key_value_heads: 4, max_position_embeddings: 131072, moe_intermediate_size: 2048,
  num_experts_per_tok: 8, n_routed_experts: 256, head_dim: 192, v_head_dim: 128, sliding_window: 129}
cohere: {vocab_size: 256000, hidden_size: 8192, intermediate_size: 22528, num_hidden_layers: 40,
  num_attention_heads: 64, max_position_embeddings: 8192, tie_word_embeddings: true}
cohere2: {vocab_size: 256000, hidden_size: 8192, intermediate_size: 22528, num_hidden_layers: 40,
  num_attention_heads: 64, max_position_embeddings: 8192, tie_word_embeddings: true, sliding_window: 4096}
dbrx: {d_model: 2048, n_heads: 16, n_layers: 24, max_seq_len: 2048, vocab_size: 32000}
ernie4_5: {vocab_size: 103424, hidden_size: 1024, intermediate_size: 3072, num_hidden_layers: 18,
  num_attention_heads: 16, num_key_value_heads: 2, max_position_embeddings: 131072, tie_word_embeddings: true,
  head_dim: 128}
ernie4_5_moe: {vocab_size: 103424, hidden_size: 2560, intermediate_size: 12288, num_hidden_layers: 28,
  num_attention_heads: 20, num_key_value_heads: 4, max_position_embeddings: 131072, tie_word_embeddings: true,
  moe_intermediate_size: 1536, moe_k: 6, moe_num_experts: 64, moe_num_shared_experts: 2, moe_layer_start_index: 1}
exaone4: {vocab_size: 102400, hidden_size: 4096, intermediate_size: 16384, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 2048, sliding_window: 4096}
hunyuan_v1_dense: {vocab_size: 290943, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
  num_attention_heads: 32, max_position_embeddings: 2048}
seed_oss: {vocab_size: 155136, hidden_size: 4096, intermediate_size: 27648, num_hidden_layers: 64,
  num_attention_heads: 80, num_key_value_heads: 8, max_position_embeddings: 524288, attention_bias: true,
  head_dim: 128}
smollm3: {vocab_size: 128256, hidden_size: 2048, intermediate_size: 11008, num_hidden_layers: 36,
  num_attention_heads: 16, num_key_value_heads: 4, max_position_embeddings: 32768, tie_word_embeddings: true}
stablelm: {vocab_size: 50304, intermediate_size: 6912, hidden_size: 2560, num_hidden_layers: 32,
  num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 4096}
starcoder2: {vocab_size: 49152, hidden_size: 3072, intermediate_size: 12288, num_hidden_layers: 30,
  num_attention_heads: 24, num_key_value_heads: 2, hidden_act: gelu_pytorch_tanh, max_position_embeddings: 4096,
  use_bias: true, tie_word_embeddings: true}
gpt2: {vocab_size: 50257, n_positions: 1024, n_embd: 768, n_layer: 12, n_head: 12, activation_function: gelu_new,
  tie_word_embeddings: true}
gpt_bigcode: {vocab_size: 50257, n_positions: 1024, n_embd: 768, n_layer: 12, n_head: 12,
  activation_function: gelu_pytorch_tanh, multi_query: true, tie_word_embeddings: true}
gpt_neox: {vocab_size: 50432, hidden_size: 6144, num_hidden_layers: 44, num_attention_heads: 64,
  intermediate_size: 24576, hidden_act: gelu, max_position_embeddings: 2048, attention_bias: true}
gptj: {vocab_size: 50400, n_positions: 2048, n_embd: 4096, n_layer: 28, n_head: 16, activation_function: gelu_new}
bloom: {vocab_size: 250880, hidden_size: 64, n_layer: 2, n_head: 8, tie_word_embeddings: true}
opt: {vocab_size: 50272, hidden_size: 768, num_hidden_layers: 12, ffn_dim: 3072, max_position_embeddings: 2048,
  num_attention_heads: 12, activation_function: relu, tie_word_embeddings: true}
falcon: {vocab_size: 65024, hidden_size: 4544, num_hidden_layers: 32, num_attention_heads: 71, multi_query: true,
  parallel_attn: true, max_position_embeddings: 2048, activation: gelu, tie_word_embeddings: true}
bert: {vocab_size: 30522, hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12, intermediate_size: 3072,
  hidden_act: gelu, max_position_embeddings: 512, type_vocab_size: 2, tie_word_embeddings: true}
roberta: {vocab_size: 50265, hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12,
  intermediate_size: 3072, hidden_act: gelu, max_position_embeddings: 512, type_vocab_size: 2,
  tie_word_embeddings: true}
mpnet: {vocab_size: 30527, hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12, intermediate_size: 3072,
  hidden_act: gelu, max_position_embeddings: 512, tie_word_embeddings: true}
distilbert: {vocab_size: 30522, max_position_embeddings: 512, n_layers: 6, n_heads: 12, dim: 768, hidden_dim: 3072,
  activation: gelu, tie_word_embeddings: true}
modernbert: {vocab_size: 50368, hidden_size: 768, intermediate_size: 1152, num_hidden_layers: 22,
  num_attention_heads: 12, hidden_activation: gelu, max_position_embeddings: 8192, local_attention: 128,
  tie_word_embeddings: true}
t5: {vocab_size: 32128, d_model: 512, d_kv: 64, d_ff: 2048, num_layers: 6, num_heads: 8,
  relative_attention_num_buckets: 32, feed_forward_proj: relu}
vit: {hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12, intermediate_size: 3072, hidden_act: gelu,
  image_size: 224, patch_size: 16, num_channels: 3, qkv_bias: true}
