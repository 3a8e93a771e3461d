# Sources: NVIDIA/Megatron-LM d98e8a6 and deepspeedai/Megatron-DeepSpeed 4efb479, arguments.py.
# Every default is written out where it differs from rigsim's.
label: a Megatron-LM command
framework: Megatron-LM
marks:
  - {num_layers hidden_size *_model_parallel_size micro_batch_size global_batch_size seq_length: given,
     model model_name_or_path per_device_train_batch_size: unset}
switches: bare
defaults:
  tensor_model_parallel_size: 1
  pipeline_model_parallel_size: 1
  normalization: LayerNorm
  position_embedding_type: learned_absolute
  num_query_groups: 1
  kv_lora_rank: 32
  v_head_dim: 128
  qk_head_dim: 128
  qk_pos_emb_head_dim: 64
  make_vocab_size_divisible_by: 128
  hidden_dropout: 0.1
  attention_dropout: 0.1
  data_parallel_sharding_strategy: optim_grads_params
  deepspeed_expert_interval: 2
rows:
  - when: {program: "*mamba* *hybrid* *vlm* *vision* *retro* *inference* *generation* *train_rl*"}
    refuse: rigsim imports the training of GPT, BERT and T5 models only
  - {theirs: tensor_model_parallel_size model_parallel_size, ours: parallel.tensor, type: count}
  - when: {num_layers encoder_num_layers hidden_size num_attention_heads: given}
    peeks: true
    exported: {}
    set: {model.type: transformer}
    rows:
      - {theirs: num_layers encoder_num_layers, ours: model.layers, type: count}
      - {theirs: hidden_size, ours: model.hidden, type: count}
      - {theirs: num_attention_heads, ours: model.heads, type: count}
      - {ask: {model.layers: 32, model.hidden: 4096, model.heads: 32}, because: the command does not give it}
      - when: {multi_latent_attention: true}
        exported: {model.kv_rank: on}
        rows:
          - {theirs: q_lora_rank, ours: model.q_rank, type: count, exported: {model.q_rank: on}}
          - {theirs: kv_lora_rank, ours: model.kv_rank, type: count}
          - {theirs: v_head_dim, ours: model.value_dim, type: count}
          - {theirs: qk_pos_emb_head_dim, ours: model.rope_dim, type: count}
          - {theirs: qk_head_dim, call: latent_heads, write: {qk_head_dim: =derived.plain_head_dim},
             exported: {}}
          - {when: {qk_layernorm: true}, exported: {}} # here it means the norms of the two latents
      - when: {multi_latent_attention: off}
        exported: {model.kv_rank: off}
        rows:
          - {when: {group_query_attention: true}, theirs: num_query_groups, ours: model.kv_heads, type: count,
             exported: {}}
          - {theirs: num_key_value_heads, ours: model.kv_heads, type: count, exported: false}
          - {theirs: kv_channels, ours: model.head_dim, type: count}
          - {theirs: qk_layernorm, ours: model.qk_norm, values: {true: true, false: ~}}
      - {theirs: padded_vocab_size, ours: model.vocab, type: count, exported: false}
      - {theirs: vocab_size, ours: model.vocab, call: vocabulary}
      - {write: {tokenizer_type: NullTokenizer, vocab_size: =model.vocab, make_vocab_size_divisible_by: 1}}
      - {theirs: max_position_embeddings, ours: model.max_seq_len, type: count}
      - {set: {model.activation: gelu}}
      - {theirs: squared_relu, ours: model.activation, values: {true: relu, false: ~}}
      - {theirs: quick_geglu, ours: model.activation, values: {true: geglu, false: ~}}
      - {theirs: swiglu, ours: model.activation, values: {true: swiglu, false: ~}}
      - {theirs: ffn_hidden_size, ours: model.ffn, type: count, exported: {model.experts: off}}
      - {call: feed_forward}
      - {theirs: normalization, ours: model.norm, values: {LayerNorm: layer, RMSNorm: rms}}
      - theirs: position_embedding_type
        ours: model.positions
        values: {learned_absolute: learned, rope yarn: rotary, relative: relative, none alibi: none}
      - {when: {no_position_embedding: true}, if: {model.positions: learned}, set: {model.positions: none}}
      - {when: {use_rotary_position_embeddings use_rope: true}, set: {model.positions: rotary}}
      - {set: {model.qkv_bias: true, model.output_bias: true, model.mlp_bias: true,
         model.tied_embeddings: true}}
      - {when: {disable_bias_linear: true}, exported: {model.mlp_bias: false},
         set: {model.qkv_bias: false, model.output_bias: false, model.mlp_bias: false}}
      - {when: {add_bias_linear: false},
         set: {model.qkv_bias: false, model.output_bias: false, model.mlp_bias: false}}
      - {theirs: add_qkv_bias, ours: model.qkv_bias, values: {true: true, false: ~},
         exported: {model.mlp_bias: false}}
      - {theirs: untie_embeddings_and_output_weights, ours: model.tied_embeddings,
         values: {true: false, false: ~}}
      - {theirs: window_size, call: window, exported: {model.sliding_window: on},
         write: {window_size: =derived.window, window_attn_skip_freq: =derived.window_layers}}
      - {theirs: num_experts, ours: model.experts, type: count, values: {1: ~}, exported: {model.experts: on}}
      - if: {model.experts: on}
        exported: {model.experts: on}
        write: {ffn_hidden_size: =derived.dense_ffn, moe_layer_freq: =derived.expert_layers}
        rows:
          - {theirs: moe_router_topk topk, ours: model.top_k, type: count}
          - {when: {deepspeed: true}, peeks: true, fill: {model.top_k: 1}}
          - {fill: {model.top_k: 2}}
          - {exported: {model.top_k: 1}, write: {moe_router_pre_softmax: true}}
          - {theirs: moe_layer_freq, call: expert_layers}
          - {theirs: expert_interval, call: expert_layers}
          - {when: {deepspeed: true, expert_interval: unset}, peeks: true, theirs: deepspeed_expert_interval,
             call: expert_layers}
          - {theirs: moe_ffn_hidden_size, ours: model.ffn, type: count}
          - {theirs: moe_shared_expert_intermediate_size, ours: model.shared_ffn, type: count,
             exported: {model.shared_ffn: on}}
          - {theirs: moe_shared_expert_gate, ours: model.shared_gate, values: {true: true, false: ~}}
          - {theirs: moe_router_force_load_balancing, ours: model.balanced_routing,
             values: {true: true, false: ~}}
      - {when: {program: "*pretrain_bert.py"}, set: {model.causal: false, model.masked_lm_head: true}}
      - when: {program: "*pretrain_t5.py"}
        rows: &encoder
          - {theirs: encoder_num_layers num_layers, ours: model.encoder_layers, type: count}
          - {theirs: decoder_num_layers, ours: model.layers, type: count}
      - {when: {decoder_num_layers: given}, rows: *encoder}
  - {exported: {model.mixers: "*-* *R* *B*"}, cannot: has no flags in pretrain_gpt.py for such layers}
  - {exported: {model.feed_forwards: "*-*"}, cannot: has no flags in pretrain_gpt.py for such layers}
  # The layout
  - {theirs: pipeline_model_parallel_size, ours: parallel.pipeline, type: count}
  - {theirs: num_virtual_stages_per_pipeline_rank virtual_pipeline_model_parallel_size, ours: parallel.chunks,
     type: count,
     exported: {parallel.pipeline: not 1, parallel.chunks: not 1, derived.layout: unset}}
  - {theirs: num_layers_per_virtual_pipeline_stage, ours: parallel.chunks, call: chunks}
  - {write: {pipeline_model_parallel_layout: =derived.layout,
             microbatch_group_size_per_virtual_pipeline_stage: =derived.group_of_passes}}
  - {theirs: context_parallel_size, ours: parallel.context, type: count}
  - {theirs: cp_comm_type, ours: parallel.context_exchange, values: {p2p: ring, a2a: all-to-all},
     exported: {parallel.context: not 1}}
  - {theirs: ds_sequence_parallel_size, ours: parallel.context, type: count, values: {1: ~}, exported: false}
  - {when: {ds_sequence_parallel_size: given}, if: {parallel.context: not 1 unset},
     set: {parallel.context_exchange: all-to-all}}
  - {theirs: expert_model_parallel_size moe_expert_parallel_size, ours: parallel.expert, type: count,
     exported: {model.experts: on}}
  - {if: {parallel.tensor: not 1}, set: {parallel.sequence: false}}
  - {theirs: sequence_parallel, ours: parallel.sequence, values: {true: true, false: ~},
     exported: {parallel.tensor: not 1}}
  - {if: {parallel.tensor: 1}, set: {parallel.sequence: ~}}
  - {when: {use_distributed_optimizer: true}, set: {parallel.zero: 1}, exported: {parallel.zero: on}}
  - {when: {use_torch_fsdp2: true}, set: {parallel.zero: 3}}
  - when: {use_megatron_fsdp use_custom_fsdp: true}
    exported: {parallel.zero: 2 3}
    write: {ckpt_format: fsdp_dtensor}
    theirs: data_parallel_sharding_strategy
    ours: parallel.zero
    values: {no_shard: 0, optim: 1, optim_grads: 2, optim_grads_params: 3}
  - {theirs: num_distributed_optimizer_instances, call: optimizer_copies,
     exported: {derived.replica_groups: not 1},
     write: {num_distributed_optimizer_instances: =derived.replica_groups}}
  - {when: {deepspeed: true}, peeks: true, theirs: zero_stage, ours: parallel.zero,
     values: {0: 0, 1: 1, 2: 2, 3: 3}}
  # The batch
  - {theirs: seq_length encoder_seq_length, ours: training.seq_len, type: count}
  - {theirs: global_batch_size, ours: training.global_batch, type: count}
  - {theirs: micro_batch_size, ours: training.micro_batch, type: count}
  - {when: {global_batch_size: unset, micro_batch_size: given}, set: {training.accumulation: 1}}
  - {theirs: train_iters, ours: training.steps, type: amount}
  - {theirs: train_samples, ours: training.samples, type: amount}
  - {theirs: train_tokens, ours: training.tokens, type: amount, exported: false}
  # Memory
  - {when: {checkpoint_activations: true}, peeks: true, set: {training.recompute: full}}
  - {theirs: recompute_granularity, ours: training.recompute,
     values: {full: full, selective: selective, none: ~}}
  - {when: {recompute_activations: true}, set: {training.recompute: selective}}
  - {when: {recompute_method: block}, theirs: recompute_num_layers, ours: training.recompute_layers,
     type: count,
     if: {training.recompute: full}, exported: {training.recompute: full, training.recompute_layers: on}}
  - {when: {recompute_method: uniform}, write: {recompute_num_layers: 1},
     exported: {training.recompute: full, training.recompute_layers: off}}
  - {when: {recompute_num_layers checkpoint_num_layers: 1}}
  - {theirs: optimizer, ours: training.optimizer, values: {adam: adam, sgd: sgd}}
  - {exported: {training.optimizer: not adam sgd}, cannot: has only Adam with fp32 masters and SGD}
  - {exported: {training.finetune: not full}, cannot: trains all weights}
  - {exported: {training.objective: dpo}, cannot: has no preference training}
  - {exported: {training.offload: all activations}, cannot: offloads only the optimizer}
  - {when: {optimizer_cpu_offload cpu_optimizer: true}, set: {training.offload: optimizer}, exported: true,
     rows: [{when: {use_precision_aware_optimizer: true}, exported: {}}]}
  - {theirs: hidden_dropout, ours: training.dropout, call: dropout}
  - {exported: {training.dropout: off}, write: {hidden_dropout: 0.0, attention_dropout: 0.0}}
  # Precision
  - {when: {fp16: true, bf16: true}, refuse: --bf16 is given too; keep one of them}
  - {fill: {training.precision: fp32}}
  - {when: {bf16: true}, set: {training.precision: bf16}, exported: {training.precision: bf16 fp8 fp4}}
  - {when: {fp16: true}, set: {training.precision: fp16}, exported: true}
  - {when: {fp8_hybrid fp8_e4m3: true}, set: {training.precision: fp8}}
  - {theirs: fp8_format fp8, ours: training.precision, values: {hybrid e4m3: fp8}}
  - {theirs: fp4_format fp4, ours: training.precision, values: {e2m1: fp4}}
  - {if: {training.precision: fp8}, theirs: fp8_recipe, ours: training.fp8_scaling,
     values: {delayed tensorwise: ~, blockwise mxfp8: block}, exported: {training.precision: fp8}}
  - {exported: {training.precision: fp8, training.fp8_scaling: row}, cannot: scales FP8 by tensor or by block}
  # The software
  - {set: {software.stack: megatron}}
  - {when: {ddp_impl checkpoint_activations: on}, peeks: true, set: {software.stack: megatron-2021}}
  - {when: {deepspeed: true}, set: {software.stack: megatron-deepspeed}}
  - {when: {checkpoint_activations: true}}
  - {when: {deepspeed_activation_checkpointing: true}}
  - {when: {no_pipeline_parallel: true}, if: {parallel.pipeline: 1}}
  - {when: {ddp_impl: local}}
  - {when: {transformer_impl: transformer_engine}}
  - {when: {distributed_backend: nccl}}
  - if: {software.stack: not megatron}
    exported: false
    set: {software.attention: unfused}
    rows:
      - {when: {use_flash_attn_v1: true}, set: {software.attention: flash1}}
      - {when: {use_flash_attn use_flash_attn_v2: true}, set: {software.attention: flash2}}
  - if: {software.stack: megatron}
    set: {software.overlap_data: false, software.overlap_tensor: false}
    rows:
      # Transformer Engine picks the device's best kernel unless it is told otherwise
      - {when: {use_flash_attn: true}}
      - {theirs: attention_backend, ours: software.attention,
         values: {auto fused: ~, flash: flash2, unfused local: unfused}}
      - {theirs: overlap_grad_reduce, ours: software.overlap_data, values: {true: true, false: ~}}
      - {when: {overlap_param_gather: true}, exported: {software.overlap_data: true, parallel.zero: on}}
      - {when: {overlap_grad_reduce: true, overlap_param_gather: off, use_distributed_optimizer: true},
         unmodelled: "without --overlap-param-gather; both are simulated as overlapped"}
      - {theirs: tp_comm_overlap, ours: software.overlap_tensor, values: {true: true, false: ~},
         exported: {parallel.tensor: not 1, parallel.sequence: true}}
      - {when: {bf16: true}, set: {training.gradients: fp32}}
      - {when: {fp16: true}, set: {training.gradients: fp16}}
      - {when: {grad_reduce_in_bf16: true, bf16: true}, set: {training.gradients: bf16},
         exported: {training.gradients: bf16, training.precision: bf16 fp8 fp4}}
      - when: {moe_token_dispatcher_type: alltoall}
        exported: {model.experts: on, software.expert_dispatch: not deepep}
      - {when: {moe_token_dispatcher_type: flex}, set: {software.expert_dispatch: deepep}, exported: true}
      - {when: {moe_grouped_gemm: true}, exported: {model.experts: on}}
  - {when: {accumulate_allreduce_grads_in_fp32: true}, set: {training.gradients: fp32},
     exported: {training.gradients: fp32, training.precision: fp16}}
closing:
  - {theirs: deepspeed_config, call: config, table: deepspeed}
harmless: >-
  lr lr_* *_lr logging_level calculate_per_token_loss moe_loss_coeff *weight_decay* clip_grad adam_*
  sgd_momentum init_method_* seed *loss_scale* hysteresis log_* *tensorboard* wandb_* timing_log_* eval_* save
  save_* load no_save_* no_load_* ckpt_* dist_ckpt_* auto_detect_ckpt_format finetune exit_* *data_path
  data_cache_path data_impl mock_data split tokenizer_* tiktoken_* vocab_file merge_file num_workers
  dataloader_type norm_epsilon layernorm_epsilon rotary_base rotary_percent rope_scaling_factor
  use_rope_scaling apply_layernorm_1p *_opt_param_scheduler eod_mask_loss master_* node_rank rdzv_*
  max_restarts standalone tee use_env hostfile distributed_timeout_minutes use_mcore_models moe_aux_loss_coeff
  moe_z_loss_coeff moe_router_load_balancing_type moe_router_pre_softmax fp8_amax_* fp8_margin
  no_mmap_bin_files no_create_attention_mask_in_dataloader num_query_groups
  microbatch_group_size_per_virtual_pipeline_stage
