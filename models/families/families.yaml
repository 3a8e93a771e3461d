# What the config.json of each architecture means, after its code in Transformers 5.27. rules.yaml explains the form.

llama:
  base: [decoder]
  also: [llava, granite, olmo, baichuan, internlm2, internlm3, xverse, exaone, minicpm, helium]
llama4_text:
  base: [decoder, experts]
  also: [llama4]
  terms:
    window: attention_chunk_size
    slides: no_rope_layers[layer] or not no_rope_layers and (layer + 1) % no_rope_layer_interval
    sparse: layer in moe_layers or moe_layers == null and (layer + 1) % interleave_moe_layer_step == 0
    dense_width: intermediate_size_mlp
    shared_width: intermediate_size
  keys: {qk_norm: use_qk_norm}
  notes:
    Attention in chunks is simulated as a sliding window of the chunk's size.: ('W' in mixers)
mllama_text_model:
  base: [decoder]
  notes:
    The layers that attend to an image are simulated as attending to the text.: cross_attention_layers
mistral: {base: [decoder, window], also: [ministral, ministral3, mistral3]}
mixtral: {base: [mistral, experts]}

qwen:
  base: [decoder]
  terms: {dense_width: intermediate_size / 2}
  keys: {qkv_bias: true}
molmo: {base: [qwen], terms: {senses: true}, keys: {qkv_bias: qkv_bias}}
qwen2:
  base: [decoder]
  also: [qwen2_vl, qwen2_vl_text, qwen2_5_vl, qwen2_5_vl_text, qwen2_5_omni_text, mimo]
  terms: {window: use_sliding_window and sliding_window, slides: layer >= (max_window_layers or 0)}
  keys: {qkv_bias: true, output_bias: false}
qwen2_moe:
  base: [qwen2, experts]
  keys: {qkv_bias: qkv_bias, shared_gate: mixture and shared_width > 0}
qwen3:
  base: [qwen2, qk_norm]
  also: [qwen3_vl_text]
  keys: {qkv_bias: attention_bias, output_bias: attention_bias}
qwen3_moe: {base: [qwen3, experts], also: [qwen3_vl_moe_text, qwen3_omni_moe_text], terms: {slides: true}}
qwen3_5_text: {base: [decoder, qk_norm, delta], keys: {attention_gate: true, fp32_norm: true}}
qwen3_next:
  base: [qwen3_5_text, experts]
  also: [qwen3_5_moe_text]
  keys: {shared_gate: mixture and shared_width > 0}

gemma: {base: [decoder], keys: {activation: geglu, fp32_norm: true}}
gemma2:
  base: [gemma, window]
  terms: {slides: (layer + 1) % (sliding_window_pattern or 2)}
  keys: {norms_per_layer: 4}
gemma3_text:
  base: [gemma2, qk_norm]
  also: [gemma3]
  terms: {slides: (layer + 1) % (sliding_window_pattern or 6)}
  keys: {causal: not use_bidirectional_attention}
gemma3n_text:
  base: [gemma3_text]
  terms:
    slides: (layer + 1) % 5
    dense_width: len(intermediate_size) and intermediate_size[0] or intermediate_size
  keys:
    shared_kv_layers: num_kv_shared_layers or null
    layer_embedding: hidden_size_per_layer_input
    other_weights:
      (2 * laurel_rank + 2) * hidden_size + 2 * (altup_num_inputs - 1) * hidden_size * hidden_size /
      num_hidden_layers
  notes:
    The weights of AltUp and LAuReL are counted, but their work is not simulated.: true
gemma4_text:
  base: [gemma3_text, experts]
  also: [gemma4_unified_text]
  terms:
    slides: (layer + 1) % 6 and layer + 1 < num_hidden_layers
    routed: enable_moe_block and num_experts or null
    shared_width: intermediate_size
    doubled: use_double_wide_mlp and layer + num_kv_shared_layers >= num_hidden_layers
  each_layer: {feed_forwards: {F: not routed and not doubled, E: routed}}
  keys:
    causal: use_bidirectional_attention != 'all'
    dense_ffn: ('D' in feed_forwards) and 2 * intermediate_size
    norms_per_layer: mixture and 7 or 4
    full_head_dim: per_layer_config[0]['head_dim'] or per_layer_config == null and (global_head_dim or 512) or null
    full_kv_heads: per_layer_config[0]['num_key_value_heads'] or attention_k_eq_v and num_global_key_value_heads or null
    keys_are_values: attention_k_eq_v
    shared_kv_layers: num_kv_shared_layers or null
    layer_embedding: hidden_size_per_layer_input or null
    other_weights: mixture and hidden_size + routed

gpt_oss:
  base: [decoder, window, experts]
  terms: {slides: (layer + 1) % 2}
  keys: {mlp_bias: true, other_weights: num_attention_heads + routed}

deepseek_v3:
  base: [decoder, experts, latent]
  also: [deepseek_v2, kimi_k2, mistral4]
deepseek_v32: {base: [deepseek_v3, indexer]}
kimi_linear:
  base: [deepseek_v3]
  terms:
    recurs: layer + 1 in linear_attn_config.kda_layers or not linear_attn_config and (layer == 0 or layer % 4)
    recurrent_kinds: [linear_attention]
    sparse: layer > 0 and first_k_dense_replace == null or layer >= first_k_dense_replace
    linear_width: recurrent and (linear_attn_config.head_dim or linear_head_dim) or null
  keys:
    positions: none
    attention_gate: mla_use_output_gate
    recurrence: {channel-delta: recurrent, none: true}
    state_heads: recurrent and (linear_attn_config.num_heads or linear_num_heads) or null
    state_head_dim: linear_width
    state_dim: linear_width
    conv_width: recurrent and (linear_attn_config.short_conv_kernel_size or linear_conv_kernel_dim) or null
  notes:
    The linear layers' output gate is counted and simulated as a low-rank one.: linear_attn_config.use_full_rank_gate
    Attention over the earlier layers' outputs is not simulated.: attn_res_block_size
minicpm3: {base: [decoder, latent], keys: {value_dim: v_head_dim or hidden_size / num_attention_heads}}

chatglm:
  base: [decoder]
  terms: {embeds: false}
  keys: {kv_heads: multi_query_attention and multi_query_group_num or null, qkv_bias: add_qkv_bias}
glm: {base: [decoder], keys: {output_bias: false}}
glm4: {base: [glm], keys: {norms_per_layer: 4}}
glm4v_text: {base: [glm4], also: [glm4v], keys: {qkv_bias: true}}
glm4_moe: {base: [glm, experts], also: [glm4v_moe_text], keys: {qk_norm: use_qk_norm}}
glm4_moe_lite: {base: [deepseek_v3], terms: {sparse: layer > 0}}
glm_moe_dsa:
  base: [deepseek_v32]
  notes:
    An indexer is counted in every layer, though some share one.: ('shared' in indexer_types)

granitemoe: {base: [decoder, experts], also: [granitemoeshared]}
granitemoehybrid:
  base: [granitemoe, mamba2_mixer]
  terms: {dense_width: shared_intermediate_size}
  keys: {positions: {rotary: position_embedding_type == 'rope', none: true}}
bamba: {base: [decoder, mamba2_mixer], terms: {recurs: not layer in attn_layer_indices}}

olmo2: {base: [decoder, wide_qk_norm]}
olmo3: {base: [olmo2, window], terms: {slides: (layer + 1) % 4}}
olmoe: {base: [olmo2, experts], also: [flex_olmo, minimax_m2]}
olmo_hybrid: {base: [decoder, qk_norm, delta]}

phi:
  base: [decoder]
  terms: {gated: false}
  keys: {norm: layer, norms_per_layer: 1, qk_norm: qk_layernorm, qkv_bias: true, output_bias: true, mlp_bias: true}
phi3: {base: [decoder, window], also: [phi3_v, phi4mm, phi4_multimodal], keys: {qkv_bias: false, output_bias: false}}
phimoe: {base: [mixtral], keys: {norm: layer}}

nemotron: {base: [decoder], terms: {gated: false}, keys: {norm: layer}}
arcee: {base: [decoder], terms: {gated: false}}
apertus: {base: [arcee, qk_norm]}
# Each layer is a mixer or a feed-forward block, not both.
nemotron_h:
  base: [arcee, experts, mamba2_mixer]
  terms: {dense_kinds: [mlp, "-"], sparse_kinds: [moe, E], recurs: false}
  each_layer:
    mixers: {"-": kind in dense_kinds or kind in sparse_kinds}
    feed_forwards:
      F: kind in dense_kinds and not ('E' in layer_types or 'moe' in layer_types)
      E: kind in sparse_kinds
      D: kind in dense_kinds
      "-": true
  keys: {layers: len(layer_types), positions: none}

mamba: {base: [decoder, mamba1_mixer, mixer_alone], also: [falcon_mamba]}
mamba2:
  base: [decoder, mamba2_mixer, mixer_alone]
  keys: {state_heads: num_heads, state_head_dim: head_dim}
jamba:
  base: [decoder, experts, mamba1_mixer]
  terms:
    recurs: layer % attn_layer_period != attn_layer_offset
    sparse: layer % expert_layer_period == expert_layer_offset
  keys: {positions: none}
falcon_h1:
  base: [decoder, mamba2_mixer]
  each_layer: {mixers: {R: false, A: false, B: true}}
lfm2:
  base: [decoder, qk_norm]
  terms:
    recurs: full_attn_idxs and not layer in full_attn_idxs
    recurrent_kinds: [conv]
    stated_width: block_ff_dim or intermediate_size
    adjusted_width: 2 * stated_width / 3 * block_ffn_dim_multiplier / 1 + block_multiple_of - 1
    dense_width: block_auto_adjust_ff_dim and adjusted_width / block_multiple_of * block_multiple_of or stated_width
  keys:
    recurrence: {convolution: recurrent, none: true}
    state_heads: recurrent and 1
    state_head_dim: recurrent and hidden_size
    conv_width: recurrent and conv_L_cache
lfm2_moe: {base: [lfm2, experts], terms: {dense_width: intermediate_size}}
minimax:
  base: [decoder, experts]
  also: [minimax_text_01, minimax_m1]
  terms:
    recurs: attn_type_list[layer] == 0 or not attn_type_list and layer % 2
    recurrent_kinds: [linear_attention]
    linear_width: recurrent and (head_dim or hidden_size / num_attention_heads)
  keys:
    recurrence: {lightning: recurrent, none: true}
    state_heads: recurrent and num_attention_heads
    state_head_dim: linear_width
    state_dim: linear_width

mimo_v2_flash:
  base: [decoder, window, experts]
  terms:
    slides: hybrid_layer_pattern[layer] or not hybrid_layer_pattern and layer and (layer + 1) % 6
    sparse: moe_layer_freq[layer] or not moe_layer_freq and layer
  keys:
    kv_heads: swa_num_key_value_heads or 2 * num_key_value_heads
    full_kv_heads: num_key_value_heads
    value_dim: v_head_dim
cohere: {base: [decoder], keys: {norms_per_layer: 1, qk_norm: use_qk_norm}}
cohere2: {base: [cohere, window], terms: {slides: (layer + 1) % (sliding_window_pattern or 4)}}
dbrx: {base: [decoder, experts]}
ernie4_5: {base: [decoder], keys: {qkv_bias: use_bias, output_bias: use_bias, mlp_bias: use_bias}}
ernie4_5_moe: {base: [ernie4_5, experts]}
exaone4: {base: [decoder, window, qk_norm], terms: {slides: (layer + 1) % 4}}
hunyuan_v1_dense: {base: [decoder, qk_norm], classes: [HunYuanDenseV1ForCausalLM]}
seed_oss: {base: [decoder], keys: {output_bias: attention_out_bias}}
smollm3: {base: [decoder], terms: {window: use_sliding_window and sliding_window, slides: (layer + 1) % 4 == 0}}
stablelm:
  base: [decoder]
  keys: {norm: layer, norms_per_layer: use_parallel_residual and 1 or 2, qkv_bias: use_qkv_bias, qk_norm: qk_layernorm}
starcoder2:
  base: [nemotron, window]
  keys: {qkv_bias: use_bias, output_bias: use_bias, mlp_bias: use_bias}

gpt2: {base: [gpt]}
gpt_bigcode: {base: [gpt], keys: {kv_heads: multi_query and 1 or null}}
gpt_neox: {base: [gpt], keys: {positions: rotary, qkv_bias: attention_bias, output_bias: attention_bias}}
gptj: {base: [gpt], keys: {positions: rotary, norms_per_layer: 1, qkv_bias: false, output_bias: false}}
bloom: {base: [gpt], keys: {positions: none}}
opt: {base: [gpt]}
falcon:
  base: [gpt]
  keys:
    kv_heads:
      new_decoder_architecture and num_key_value_heads or not new_decoder_architecture and multi_query and 1 or
      null
    norms_per_layer: parallel_attn and (num_ln_in_parallel_attn or new_decoder_architecture and 2 or 1) or 2
    positions: {none: alibi, rotary: true}
    qkv_bias: bias
    output_bias: bias
    mlp_bias: bias
bert:
  base: [gpt]
  also: [roberta, xlm-roberta, camembert, mpnet]
  terms: {predicts: task == 'MaskedLM' or task == 'LMHeadModel' or task == 'CausalLM'}
  keys:
    token_types: type_vocab_size
    pooler: not (predicts or task == 'QuestionAnswering' or task == 'TokenClassification')
    masked_lm_head: predicts or task == 'PreTraining'
    causal: is_decoder
    fp32_loss: is_decoder
  refusals:
    only "absolute" is modelled for BERT: position_embedding_type != 'absolute' and position_embedding_type
distilbert: {base: [bert], keys: {ffn: hidden_dim, pooler: scores}}
modernbert:
  base: [decoder]
  terms: {window: local_attention, slides: layer % (global_attn_every_n_layers or 3)}
  keys: {norm: layer, causal: false, fp32_loss: false, pooler: scores, masked_lm_head: task == 'MaskedLM'}
t5:
  base: [text]
  terms:
    gated: ('gated' in feed_forward_proj)
    nonlinearity: feed_forward_proj == 'gated-silu' and 'silu' or feed_forward_proj
  keys:
    layers: task != 'EncoderModel' and num_decoder_layers or num_hidden_layers
    encoder_layers: task != 'EncoderModel' and num_hidden_layers
    causal: task != 'EncoderModel'
    tied_embeddings: tie_word_embeddings != false
    head_dim: head_dim
    relative_buckets: relative_attention_num_buckets
    norm: rms
    positions: relative
    qkv_bias: false
    output_bias: false
    mlp_bias: false
vit:
  base: [block]
  terms: {gated: false}
  keys:
    patch_size: patch_size
    image_size: image_size
    channels: num_channels
    qkv_bias: qkv_bias
    classes: task != 'Model' and labels or 0
    pooler: task == 'Model'
