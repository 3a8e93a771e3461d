# Parameters of each class, counted by building it from these keys with Hugging Face Transformers 5.17 or 5.27.
# An entry with no sizes checks its family's unwritten defaults. `inexact` marks one whose count may miss
# small biases and norms.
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
- {parameters: 92615472, class: NemotronHForCausalLM, model_type: nemotron_h, hidden_size: 256,
  hybrid_override_pattern: M-M*-, mamba_num_heads: 8, n_groups: 2, ssm_state_size: 32}
- {parameters: 89813528, class: NemotronHForCausalLM, model_type: nemotron_h, hidden_size: 256,
  hybrid_override_pattern: ME*E-, mamba_num_heads: 8, moe_latent_size: 64, moe_intermediate_size: 96}
- {parameters: 2683452416, class: Gemma4ForCausalLM, model_type: gemma4_text, num_hidden_layers: 12,
  num_kv_shared_layers: 5, use_double_wide_mlp: true}
- {parameters: 1281400128, class: Gemma4ForCausalLM, model_type: gemma4_text, num_hidden_layers: 8,
  hidden_size_per_layer_input: 0, attention_k_eq_v: true, num_global_key_value_heads: 1, enable_moe_block: true,
  num_experts: 8, top_k_experts: 2, moe_intermediate_size: 96}
- {parameters: 9619031040, class: Llama4ForCausalLM, model_type: llama4_text, num_hidden_layers: 6,
  interleave_moe_layer_step: 2, use_qk_norm: false}
- {parameters: 4489713224, class: KimiLinearForCausalLM, model_type: kimi_linear, num_hidden_layers: 3,
  linear_attn_config: {kda_layers: [1, 3], full_attn_layers: [2], head_dim: 32, num_heads: 4}}
- {parameters: 573703936, class: GraniteMoeHybridForCausalLM, model_type: granitemoehybrid,
  num_hidden_layers: 3, num_local_experts: 0, layer_types: [mamba, attention, mamba]}
- {parameters: 2105209472, class: BambaForCausalLM, model_type: bamba, num_hidden_layers: 4,
  attn_layer_indices: [1]}
- {parameters: 404403360, class: Lfm2ForCausalLM, model_type: lfm2, num_hidden_layers: 4, full_attn_idxs: [2],
  block_ff_dim: 6656}
- {parameters: 618752128, class: Lfm2MoeForCausalLM, model_type: lfm2_moe, num_hidden_layers: 3,
  layer_types: [conv, full_attention, conv]}
- {parameters: 1603227636, inexact: true, class: OlmoHybridForCausalLM, model_type: olmo_hybrid,
  num_hidden_layers: 4, linear_num_key_heads: 30, linear_num_value_heads: 30, linear_key_head_dim: 96,
  linear_value_head_dim: 192}
- {parameters: 6168058624, class: Glm4MoeForCausalLM, model_type: glm4_moe, num_hidden_layers: 3, head_dim: 128,
  attention_bias: true, use_qk_norm: true}
- {parameters: 1297646080, class: Qwen3ForSequenceClassification, model_type: qwen3, num_hidden_layers: 2,
  num_labels: 3}
- {parameters: 535863301, class: LlamaForTokenClassification, model_type: llama, num_hidden_layers: 2,
  num_labels: 5}
- {parameters: 567300096, class: MistralModel, model_type: mistral, num_hidden_layers: 2}
- {parameters: 108893186, class: BertForQuestionAnswering, model_type: bert}
- {parameters: 109483778, class: BertForSequenceClassification, model_type: bert}
- {parameters: 109483009, class: XLMRobertaForSequenceClassification, model_type: xlm-roberta, num_labels: 1}
- {parameters: 66985530, class: DistilBertForMaskedLM, model_type: distilbert}
- {parameters: 35330816, class: T5EncoderModel, model_type: t5}
- {parameters: 8953803264, model_type: qwen3_5_text}
- {parameters: 79674391296, model_type: qwen3_next}
- {parameters: 6835235568, inexact: true, model_type: gemma3n_text}
- {parameters: 116829156672, model_type: gpt_oss}
- {parameters: 671877929216, model_type: deepseek_v32}
- {parameters: 4073875968, model_type: minicpm3}
- {parameters: 9399951360, model_type: glm}
- {parameters: 9400279040, model_type: glm4}
- {parameters: 9400279040, model_type: glm4v_text}
- {parameters: 29943390976, model_type: glm4_moe_lite}
- {parameters: 743911199232, model_type: glm_moe_dsa}
- {parameters: 37039116288, model_type: granitemoe}
- {parameters: 6888624128, model_type: olmo2}
- {parameters: 6888624128, model_type: olmo3}
- {parameters: 13361612800, model_type: olmoe}
- {parameters: 1418270720, inexact: true, model_type: phi}
- {parameters: 41872793600, model_type: phimoe}
- {parameters: 4022766080, model_type: arcee}
- {parameters: 6979596352, inexact: true, model_type: apertus}
- {parameters: 159308544, model_type: mamba}
- {parameters: 7285403648, model_type: mamba2}
- {parameters: 51570323328, inexact: true, model_type: jamba}
- {parameters: 8514961408, inexact: true, model_type: falcon_h1}
- {parameters: 47373946880, model_type: minimax}
- {parameters: 308778768832, inexact: true, model_type: mimo_v2_flash}
- {parameters: 34980831232, model_type: cohere}
- {parameters: 34980831232, model_type: cohere2}
- {parameters: 360748032, model_type: ernie4_5}
- {parameters: 21825437888, inexact: true, model_type: ernie4_5_moe}
- {parameters: 9429069824, model_type: exaone4}
- {parameters: 28921040896, model_type: seed_oss}
- {parameters: 3075098624, model_type: smollm3}
- {parameters: 2795443200, model_type: stablelm}
- {parameters: 3030371328, model_type: starcoder2}
- {parameters: 111446784, model_type: gpt_bigcode}
- {parameters: 6050882784, inexact: true, model_type: gptj}
- {parameters: 16156544, inexact: true, model_type: bloom}
- {parameters: 125239296, inexact: true, model_type: opt}
- {parameters: 149014272, inexact: true, model_type: modernbert}
