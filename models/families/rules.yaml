# The rules that the Hugging Face architectures in families.yaml share, and how they are written.
#
# A family is named by its model_type, and `also` lists other types of the same build. It has the rules of the
# `parts` and families in its `base`, the later over the earlier, and then its own:
#
#   keys        a model key: a formula; for a choice, the choice, or {choice: condition} of which the first holds
#   each_layer  a pattern: {letter: condition}, tried for each `layer` from 0; the result is then a term
#   terms       names for formulas and lists
#   needs       the keys that may not be null
#   classes     those of its classes that are not named after it
#   notes, refusals    a sentence: its condition
#
# Formulas read as Python's: or, and, not, == != < > >= in, + - * % and / (rounding down), x[i], len(x), 'text'.
# Any other name is a term, or a key of the text model's config, or else has its value in defaults.yaml, or else is
# null. outer.KEY is at the top of the file, and `task` ends the class's name. Arithmetic with null gives null, which
# leaves a model key to its own default.

synonyms:
  num_hidden_layers: [n_layer, n_layers, num_layers]
  hidden_size: [n_embd, n_embed, d_model, dim]
  num_attention_heads: [n_head, n_heads, num_heads]
  num_key_value_heads: [num_kv_heads, attn_config.kv_n_heads]
  head_dim: [attention_head_dim, kv_channels, d_kv]
  intermediate_size: [n_inner, d_ff, ffn_dim, ffn_hidden_size, ff_intermediate_size, ffn_config.ffn_hidden_size]
  vocab_size: [padded_vocab_size]
  max_position_embeddings: [n_positions, max_seq_len, seq_length, model_max_length]
  hidden_act: [hidden_activation, mlp_hidden_act, activation_function, activation]
  tie_word_embeddings: [tie_embedding]
  layer_types: [layers_block_type, hybrid_override_pattern]
  num_experts: [num_local_experts, n_routed_experts, moe_num_experts, ffn_config.moe_num_experts]
  num_experts_per_tok: [num_experts_per_token, top_k_experts, moe_k, moe_topk, moe_top_k, ffn_config.moe_top_k]
  moe_intermediate_size: [expert_intermediate_size]
  n_shared_experts: [num_shared_experts, moe_num_shared_experts]
  shared_intermediate_size: [shared_expert_intermediate_size, moe_shared_expert_intermediate_size, share_expert_dim]
  first_k_dense_replace: [num_dense_layers, moe_layer_start_index]
  moe_latent_size: [routed_expert_hidden_size]
  num_nextn_predict_layers: [mtp_num_hidden_layers, num_mtp_modules]
  mamba_n_heads: [mamba_num_heads]
  mamba_d_head: [mamba_head_dim]
  mamba_d_state: [ssm_state_size, state_size]
  mamba_n_groups: [n_groups]
  mamba_d_conv: [conv_kernel]
  mamba_expand: [expand]

parts:
  block:
    needs: [layers, hidden, heads]
    terms:
      gated: true
      silu_names: [silu, swish, swiglu, swigluoai, situ]
      nonlinearity: hidden_act or gated and 'silu' or 'gelu'
      labels: num_labels or len(id2label) or 2
    keys:
      layers: num_hidden_layers
      hidden: hidden_size
      heads: num_attention_heads
      ffn: intermediate_size
      activation:
        swiglu: gated and nonlinearity in silu_names
        geglu: gated and 'gelu' in nonlinearity
        relu: not gated and 'relu' in nonlinearity
        gelu: not gated and ('elu' in nonlinearity or nonlinearity in silu_names)
      unfused_gelu: nonlinearity == 'gelu_new' or nonlinearity == 'gelu_fast' or nonlinearity == 'gated-gelu'
    notes:
      The config asks for dropout; training.dropout decides whether it is simulated.:
        attention_dropout or hidden_dropout or hidden_dropout_prob or resid_pdrop or dropout_rate or dropout
      The config's pruned_heads are simulated as present.: pruned_heads

  text:
    base: [block]
    needs: [layers, hidden, heads, vocab]
    terms:
      embeds:
        task == 'SentenceEmbedding' or (task == 'Model' or task == 'EncoderModel') and not
        auto_map.AutoModelForCausalLM
      one_score: ('Reward' in task) or task == 'MultipleChoice'
      scores: task == 'SequenceClassification' or one_score
      method: quantization_config.quant_algo or quantization_config.quant_method
      one_format:
        len(quantization_config.config_groups) == 1 and quantization_config.config_groups[0]['weights'] or null
      bits:
        quantization_config.bits or one_format['num_bits']
        or quantization_config.load_in_4bit and 4 or quantization_config.load_in_8bit and 8
      floats: one_format['type'] == 'float'
      fp4: ('fp4' in method) or 'FP4' in method or floats and bits == 4
      fp8: ('fp8' in method) or 'FP8' in method or floats and bits == 8
      nested: outer.text_config or outer.language_config or outer.llm_config or outer.thinker_config
      senses: vision_config or audio_config or visual or mm_vision_tower or img_processor or audio_processor
    keys:
      vocab: vocab_size
      max_seq_len: max_position_embeddings
      tied_embeddings: tie_word_embeddings
      head:
        score: scores
        span: task == 'QuestionAnswering' or task == 'TokenClassification'
        embedding: embeds
        logits: true
      classes: one_score and 1 or (scores or task == 'TokenClassification') and labels or null
      capped_logits: final_logit_softcapping > 0
      capped_scores: attn_logit_softcapping > 0
      quantised: {fp4: fp4, fp8: fp8, int4: bits == 4, int8: bits == 8, none: true}
    notes:
      Only the text model (text_config) is counted and simulated, not the vision or audio parts.: nested
      Only the text model is counted and simulated, not the vision or audio parts.: not nested and senses
      ? The config's quantization_config sets only the default of inference.weights; in training,
        training.precision and training.finetune set the formats.
      : fp4 or fp8 or bits == 4 or bits == 8
      The config's quantization_config is not applied; inference.weights or the training section sets the formats.:
        quantization_config and not (fp4 or fp8 or bits == 4 or bits == 8)
      The multi-token-prediction module is not simulated or counted.: num_nextn_predict_layers
    refusals:
      a decoder without its encoder is not modelled: add_cross_attention

  # Llama's block. A family says how its layers differ by setting the first seven terms, unless the config lists them.
  decoder:
    base: [text]
    needs: [layers, hidden, heads, vocab, ffn]
    terms:
      window: null
      slides: true
      recurs: false
      routed: null
      sparse: true
      dense_width: intermediate_size
      expert_width: moe_intermediate_size or intermediate_size
      kind: layer_types[layer]
      window_kinds: [sliding_attention, chunked_attention]
      attention_kinds: [full_attention, attention, "*", indexed_attention, deepseek_sparse_attention]
      recurrent_kinds: []
      recurrent: ('R' in mixers) or 'B' in mixers
      mixture: ('E' in feed_forwards)
    each_layer:
      mixers:
        R: kind in recurrent_kinds or not kind and recurs
        W: window and (kind in window_kinds or not kind and slides)
        A: not kind or kind in attention_kinds or kind in window_kinds
      feed_forwards:
        F: not routed > 1
        E: mlp_layer_types[layer] != 'dense' and (mlp_layer_types or sparse)
        D: true
    keys:
      kv_heads: num_key_value_heads
      head_dim: head_dim
      ffn: mixture and expert_width or dense_width
      dense_ffn: mixture and 'D' in feed_forwards and dense_width or null
      sliding_window: ('W' in mixers) and window or null
      causal: is_causal != false
      norm: rms
      positions: rotary
      fp32_loss: true
      qkv_bias: attention_bias
      output_bias: attention_bias
      mlp_bias: mlp_bias

  window: {terms: {window: sliding_window}}
  qk_norm: {keys: {qk_norm: true}}
  # One norm over all of the queries, and one over all of the keys.
  wide_qk_norm:
    terms: {head_width: head_dim or hidden_size / num_attention_heads}
    keys:
      qk_norm: true
      other_weights: (num_attention_heads + (num_key_value_heads or num_attention_heads) - 2) * head_width

  experts:
    terms:
      routed: num_experts
      sparse:
        layer >= (first_k_dense_replace or 0) and not layer in mlp_only_layers
        and (layer + 1) % (decoder_sparse_step or 1) == 0 and on_frequency
      on_frequency:
        len(moe_layer_freq) and moe_layer_freq[layer] or not len(moe_layer_freq) and layer % (moe_layer_freq or 1) == 0
      shared_width: shared_intermediate_size or n_shared_experts * expert_width
    keys:
      experts: mixture and routed or null
      top_k: mixture and num_experts_per_tok or null
      shared_ffn: mixture and shared_width or null
      expert_rank: mixture and moe_latent_size or null

  latent:
    keys:
      kv_heads: not kv_lora_rank and num_key_value_heads or null
      head_dim: kv_lora_rank and qk_nope_head_dim + qk_rope_head_dim or head_dim
      q_rank: kv_lora_rank and q_lora_rank or null
      kv_rank: kv_lora_rank
      rope_dim: kv_lora_rank and qk_rope_head_dim or null
      value_dim: v_head_dim or null

  indexer:
    keys:
      other_weights: (q_lora_rank * index_head_dim + hidden_size) * index_n_heads + (hidden_size + 2) * index_head_dim
    notes:
      Sparse attention is simulated as dense, which overstates its cost beyond index_topk tokens.: true

  delta:
    terms:
      recurs: (layer + 1) % (full_attention_interval or 4)
      recurrent_kinds: [linear_attention]
    keys:
      recurrence: {delta: recurrent, none: true}
      state_heads: recurrent and linear_num_value_heads or null
      state_groups: recurrent and linear_num_key_heads or null
      state_head_dim: recurrent and linear_value_head_dim or null
      state_dim: recurrent and linear_key_head_dim or null
      conv_width: recurrent and linear_conv_kernel_dim or null

  state_space:
    terms:
      recurs: true
      recurrent_kinds: [mamba, linear_attention, M]
      inner_width: mamba_d_ssm or mamba_expand * hidden_size
    keys:
      state_dim: recurrent and mamba_d_state or null
      conv_width: recurrent and mamba_d_conv or null
  mamba1_mixer:
    base: [state_space]
    keys:
      recurrence: {mamba: recurrent, none: true}
      state_heads: recurrent and 1
      state_head_dim: recurrent and inner_width or null
  mamba2_mixer:
    base: [state_space]
    keys:
      recurrence: {mamba2: recurrent, none: true}
      state_heads: recurrent and mamba_n_heads or null
      state_head_dim: recurrent and (mamba_d_head != 'auto' and mamba_d_head or inner_width / mamba_n_heads) or null
      state_groups: recurrent and mamba_n_groups or null
  # With no attention, `heads` only says how many ways tensor parallelism may split a layer.
  mixer_alone:
    needs: [layers, hidden, vocab]
    terms: {gated: false}
    each_layer: {feed_forwards: {F: false, E: false, D: false, "-": true}}
    keys: {heads: 8, head_dim: 64, ffn: null, positions: none}

  gpt: {base: [text], terms: {gated: false}, keys: {fp32_loss: true}}

  unknown:
    base: [decoder, experts, latent, delta]
    terms:
      gated:
        not hidden_act or hidden_act in silu_names or hidden_act == 'gegelu' or 'gelu' in hidden_act and rms_norm_eps
      window: use_sliding_window != false and sliding_window
      recurs: linear_key_head_dim and (layer + 1) % (full_attention_interval or 4)
      dense_width: dense_intermediate_size or intermediate_size
      biased: attention_bias or use_bias or bias
    keys:
      norm: {rms: gated or rms_norm_eps, layer: true}
      qk_norm: use_qk_norm or qk_norm or qk_layernorm
      qkv_bias: biased or qkv_bias or use_qkv_bias
      output_bias: biased
      attention_gate: attn_output_gate or attention_output_gate
      # Transformers 4 leaves it out of a config when it is true.
      tied_embeddings: tie_word_embeddings != false
      causal: is_causal != false and task != 'MaskedLM'
    refusals:
      ? rigsim does not know this architecture, and its config does not describe a usual transformer. Write the
        nearest shape as a mapping under 'model:', or record the module with rigsim.capture (docs/capture.md)
      : not (num_hidden_layers and hidden_size and num_attention_heads and vocab_size and expert_width)
        or is_encoder_decoder == true or (mamba_d_state or ssm_cfg or block_configs or o_lora_rank) != null
