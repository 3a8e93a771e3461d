# Parameters of each class, counted by building it from these keys with Hugging Face Transformers 5.17.0.
# An entry with no sizes checks its family's unwritten defaults.
- {parameters: 6738415616, class: LlamaForCausalLM, model_type: llama}
- {parameters: 12742968, class: LlamaForCausalLM, model_type: llama, num_hidden_layers: 3, hidden_size: 96,
  num_attention_heads: 6, num_key_value_heads: 2, head_dim: 20, attention_bias: true, mlp_bias: true,
  tie_word_embeddings: true}
- {parameters: 7241732096, class: MistralForCausalLM, model_type: mistral}
- {parameters: 837840896, class: MistralForCausalLM, model_type: mistral, num_hidden_layers: 3,
  head_dim: 48, sliding_window: null}
- {parameters: 46702792704, class: MixtralForCausalLM, model_type: mixtral}
- {parameters: 3030474752, class: MixtralForCausalLM, model_type: mixtral, num_hidden_layers: 3,
  num_local_experts: 5, num_experts_per_tok: 1}
- {parameters: 12049846272, class: Qwen2ForCausalLM, model_type: qwen2}
- {parameters: 1547217920, class: Qwen2ForCausalLM, model_type: qwen2, num_hidden_layers: 3,
  num_key_value_heads: 4, tie_word_embeddings: true}
- {parameters: 14315784192, class: Qwen2MoeForCausalLM, model_type: qwen2_moe}
- parameters: 2020362240
  class: Qwen2MoeForCausalLM
  model_type: qwen2_moe
  num_hidden_layers: 7
  decoder_sparse_step: 2
  mlp_only_layers: [3]
  qkv_bias: false
- {parameters: 12049461248, class: Qwen3ForCausalLM, model_type: qwen3}
- {parameters: 50715840, class: Qwen3ForCausalLM, model_type: qwen3, num_hidden_layers: 3, hidden_size: 96,
  num_key_value_heads: 2, attention_bias: true}
- {parameters: 15350731776, class: Qwen3MoeForCausalLM, model_type: qwen3_moe}
- parameters: 773364480
  class: Qwen3MoeForCausalLM
  model_type: qwen3_moe
  num_hidden_layers: 3
  num_experts: 6
  num_experts_per_tok: 2
  head_dim: 128
  mlp_only_layers: [0]
- {parameters: 8537680896, class: GemmaForCausalLM, model_type: gemma}
- {parameters: 1546169856, class: GemmaForCausalLM, model_type: gemma, num_hidden_layers: 3,
  num_key_value_heads: 1, attention_bias: true}
- {parameters: 2614341888, class: Gemma2ForCausalLM, model_type: gemma2}
- {parameters: 1376089344, class: Gemma2ForCausalLM, model_type: gemma2, num_hidden_layers: 3,
  head_dim: 32, tie_word_embeddings: false}
- {parameters: 2628658432, class: Gemma3ForCausalLM, model_type: gemma3_text}
- {parameters: 3821079552, class: Phi3ForCausalLM, model_type: phi3}
- {parameters: 395793408, class: Phi3ForCausalLM, model_type: phi3, num_hidden_layers: 3, num_key_value_heads: 8,
  tie_word_embeddings: true}
- {parameters: 671026404352, class: DeepseekV3ForCausalLM, model_type: deepseek_v3}
- {parameters: 37600460032, class: DeepseekV3ForCausalLM, model_type: deepseek_v3, num_hidden_layers: 4,
  q_lora_rank: null, n_shared_experts: 2, first_k_dense_replace: 1, attention_bias: true}
- {parameters: 124439808, class: GPT2LMHeadModel, model_type: gpt2}
- {parameters: 84815148, class: GPT2LMHeadModel, model_type: gpt2, n_layer: 3, n_inner: 100,
  n_positions: 77, tie_word_embeddings: false}
- {parameters: 20554567680, class: GPTNeoXForCausalLM, model_type: gpt_neox}
- {parameters: 1978841088, class: GPTNeoXForCausalLM, model_type: gpt_neox, num_hidden_layers: 3,
  attention_bias: false, use_parallel_residual: false}
- {parameters: 6921720704, class: FalconForCausalLM, model_type: falcon}
- {parameters: 1038981056, class: FalconForCausalLM, model_type: falcon, num_hidden_layers: 3,
  multi_query: false, parallel_attn: false, alibi: true, bias: true}
- {parameters: 13844736, class: FalconForCausalLM, model_type: falcon, hidden_size: 128, num_attention_heads: 8,
  num_kv_heads: 2, new_decoder_architecture: true}
- {parameters: 12886272, class: FalconForCausalLM, model_type: falcon, hidden_size: 128, num_attention_heads: 8,
  new_decoder_architecture: true, num_ln_in_parallel_attn: 1, ffn_hidden_size: 300}
- {parameters: 109482240, class: BertModel, model_type: bert}
- {parameters: 45722682, class: BertForMaskedLM, model_type: bert, num_hidden_layers: 3, type_vocab_size: 1}
- {parameters: 60506624, class: T5ForConditionalGeneration, model_type: t5}
- {parameters: 34479616, class: T5ForConditionalGeneration, model_type: t5, num_layers: 3, num_decoder_layers: 2,
  d_kv: 20, feed_forward_proj: gated-gelu}
- {parameters: 86389248, class: ViTModel, model_type: vit}
- parameters: 85094403
  class: ViTForImageClassification
  model_type: vit
  image_size: 32
  patch_size: 4
  num_channels: 1
  qkv_bias: false
  id2label: {'0': a, '1': b, '2': c}
