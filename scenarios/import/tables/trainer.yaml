# Transformers' TrainingArguments, with the names that TRL's ModelConfig and most training scripts add.
# Sources: huggingface/transformers 5.27, training_args.py; huggingface/peft, tuners/lora/config.py.
label: a Trainer command
framework: the Trainer
marks: [{model_name_or_path per_device_train_batch_size: given}]
aliases:
  max_length: max_seq_length model_max_length block_size max_seq_len
  dtype: torch_dtype
  gradient_checkpointing: activation_checkpointing
  lora_r: lora_rank
  use_peft: use_lora use_peft_lora lora_enable
  load_in_4bit: use_4bit_quantization q_lora
  use_liger_kernel: use_liger
defaults: {per_device_train_batch_size: 8, gradient_accumulation_steps: 1, optim: adamw_torch_fused,
           gradient_checkpointing: false, lora_r: 8, vllm_enable_sleep_mode: false}
rows:
  - {if: {software.stack: deepspeed}, set: {software.sharding: deepspeed}}
  - {if: {software.stack: deepspeed unset}, set: {software.stack: transformers}}
  - {theirs: model_name_or_path, call: model}
  - {theirs: per_device_train_batch_size, ours: training.micro_batch, type: count}
  - {theirs: gradient_accumulation_steps, ours: training.accumulation, type: count}
  - {theirs: max_steps, ours: training.steps, type: amount, values: {"-1 0": ~}}
  - {theirs: fp16, ours: training.precision, values: {true: fp16, false: ~}}
  - {theirs: bf16, ours: training.precision, values: {true: bf16, auto: bf16, false: ~},
     exported: {derived.mixed_precision: true}}
  - {exported: {derived.mixed_precision: false}, write: {bf16: false}}
  - {exported: {training.precision: tf32}, write: {tf32: true}}
  - {exported: {training.precision: fp8 fp4}, cannot: has no flag for arithmetic below 16 bits}
  - {theirs: dtype, ours: training.weights,
     values: {bfloat16 bf16 auto: bf16, float16 fp16: fp16, float32 fp32: fp32}}
  - theirs: gradient_checkpointing
    ours: training.recompute
    if: {training.recompute: not full}
    values: {true: full, false: none}
  - {when: {gradient_checkpointing: given}}
  - {exported: {parallel.pipeline: not 1 unset}, cannot: has no pipeline}
  - {exported: {training.recompute: selective per-op}, cannot: recomputes whole layers or nothing}
  - {exported: {training.recompute_layers: given}, cannot: recomputes all layers or none}
  - theirs: optim
    ours: training.optimizer
    values:
      adamw_torch_fused adamw_torch adamw_hf adamw_apex_fused paged_adamw_32bit paged_adamw: adam
      adamw_bnb_8bit adamw_8bit adamw_torch_8bit paged_adamw_8bit: adam-8bit
      sgd: sgd
      rmsprop: rmsprop
  - {exported: {training.optimizer: adam-bf16}, write: {optim: adamw_torch_fused}}
  - exported: {training.optimizer: adam, training.weights: bf16 fp16, training.finetune: full,
     parallel.zero: 0,
               software.sharding: not deepspeed, derived.replica_groups: given}
    cannot: keeps no fp32 masters beside 16-bit weights; give training.weights=fp32, or adam-bf16
  - {set: {training.fused_optimizer: true}}
  - {when: {optim: adamw_torch adamw_hf}, set: {training.fused_optimizer: false},
     exported: {training.fused_optimizer: false, training.optimizer: adam adam-bf16}}
  - {when: {optim: sgd rmsprop}, set: {training.fused_optimizer: false}}
  - {when: {optim: "*4bit *fp8 *lion_8bit"}, set: {training.optimizer: adam-8bit},
     unmodelled: simulated as 8-bit Adam}
  - {when: {optim: paged_*}, unmodelled: its state is simulated on the GPU, peeks: true}
  - theirs: attn_implementation
    ours: software.attention
    values: {flash_attention_2 flash_attn fa2 *flash-attn2: flash2,
      flash_attention_3 fa3 *flash-attn3: flash3,
             eager disabled: unfused, sdpa auto: ~}
  - {theirs: torch_compile, ours: software.compile, values: {true: true, false: false}}
  - {theirs: use_liger_kernel, ours: software.liger, values: {true: true, false: ~}}
  - {theirs: activation_offloading, call: offload_activations}
  - {exported: {training.offload: activations}, write: {activation_offloading: true}}
  - {theirs: packing, ours: training.packing, values: {true: true, false: false},
     exported: {training.packing: true}}
  - {theirs: padding_free, ours: training.padding_free, values: {true: true, false: ~}}
  - {when: {train_sampling_strategy group_by_length: group_by_length true},
     set: {training.group_by_length: true},
     exported: true}
  - {when: {use_peft: true}, set: {training.finetune: lora}, exported: {training.finetune: lora qlora}}
  - {when: {load_in_4bit: true}, if: {training.finetune: lora qlora}, set: {training.finetune: qlora},
     exported: true}
  - {when: {load_in_8bit: true}, unmodelled: the frozen weights are simulated in 16 bits}
  - {fill: {training.finetune: full}}
  - if: {training.finetune: lora qlora}
    exported: {training.finetune: lora qlora}
    rows:
      - {theirs: lora_r, ours: training.lora_rank, type: count}
      - {theirs: lora_dropout, ours: training.lora_dropout, type: share}
      - {when: {lora_target_linear: off}, theirs: lora_target_modules, ours: training.lora_targets,
         call: lora_targets}
      - {when: {lora_target_linear: true}, set: {training.lora_targets: all},
         rows: [{when: {lora_target_modules: given}}]}
      - {when: {lora_target_modules: unset}, fill: {training.lora_targets: qv}}
      - {exported: {training.lora_targets: all unset}, write: {lora_target_modules: all-linear}}
      - {exported: {training.lora_targets: attention},
         write: {lora_target_modules: [q_proj, k_proj, v_proj, o_proj]}}
      - {exported: {training.lora_targets: qkv}, write: {lora_target_modules: [q_proj, k_proj, v_proj]}}
      - {exported: {training.lora_targets: qv}, write: {lora_target_modules: [q_proj, v_proj]}}
  - {if: {training.finetune: full}, when: {lora_r lora_dropout lora_target_modules: given}}
  # FSDP
  - {when: {fsdp fsdp_config.*: on}, peeks: true, set: {parallel.zero: 3}}
  - {when: {fsdp: "*offload*"}, peeks: true, set: {training.offload: all}}
  - {when: {fsdp: "*hybrid*"}, peeks: true, ask: {parallel.shard_group: 8},
     because: hybrid sharding keeps a copy in each node}
  - {theirs: fsdp, ours: parallel.zero, exported: false,
     values: {"*no_shard*": 0, "*shard_grad_op* *zero2*": 2, true: ~, given: ~}}
  - {when: {fsdp: "*.json"}, unmodelled: simulated as full sharding}
  - {theirs: "*reshard_after_forward *.sharding_strategy *.fsdp_sharding_strategy", ours: parallel.zero,
     exported: false,
     values: {"true FULL_SHARD": 3, "false SHARD_GRAD_OP": 2, NO_SHARD: 0}}
  - {when: {"*.offload_params *.fsdp_offload_params fsdp_config.cpu_offload": true},
     set: {training.offload: all}}
  - {when: {"fsdp_config.activation_checkpointing *.fsdp_activation_checkpointing": true},
     set: {training.recompute: full}}
  - exported: {parallel.zero: 2 3, software.sharding: not deepspeed}
    write: {fsdp: true, fsdp_config.version: 2}
    rows:
      - {exported: {parallel.zero: 3}, write: {fsdp_config.reshard_after_forward: true}}
      - {exported: {parallel.zero: 2}, write: {fsdp_config.reshard_after_forward: false}}
      - {exported: {training.offload: all}, write: {fsdp_config.cpu_offload: true}}
      - {exported: {derived.syncs_each_pass: true},
         write: {accelerator_config.gradient_accumulation_kwargs.sync_each_batch: true}}
  - exported: {derived.needs_mesh: true}
    write:
      launcher.use_fsdp: true
      launcher.fsdp_version: 2
      launcher.fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
      launcher.use_parallelism_config: true
      launcher.parallelism_config_dp_replicate_size: =derived.replicate_degree
      launcher.parallelism_config_dp_shard_size: =derived.shard_degree
      launcher.parallelism_config_tp_size: =parallel.tensor
      launcher.parallelism_config_cp_size: =parallel.context
  - {when: {"*.sync_each_batch": true}, set: {software.tuning.defers_sharded_reduction: false}}
  - {when: {"*backward_prefetch": BACKWARD_PRE}}
  - {when: {"*auto_wrap_policy": TRANSFORMER_BASED_WRAP}}
  # Objectives. A framework's table names its own by `task`.
  - {when: {task reward_model pref_loss: orpo simpo cpo rm reward true}, peeks: true, call: pairs}
  - {when: {task: dpo ipo, pref_loss: unset sigmoid hinge ipo kto_pair}, set: {training.objective: dpo}}
  - when: {task: kto}
    assume: {training.objective: dpo}
    because: KTO scores as many sequences as DPO and trains on half of them, so the real step is shorter
  - {when: {task: orpo simpo cpo}}
  - {when: {task: rm reward}, set: {model.head: score}}
  - {when: {task: gkd distillation ebft},
     refuse: rigsim does not model training against a teacher's or a critic's features}
  - {when: {task: ppo}, refuse: rigsim does not read PPO recipes; describe the job under 'rl'}
  - {when: {task: grpo gdpo rloo}, set: {rl.algorithm: grpo}}
  - {if: {rl.algorithm: unset}, theirs: max_length, ours: training.seq_len, type: count}
closing:
  - {theirs: deepspeed, call: config, table: deepspeed}
  - {fill: {parallel.zero: 0}}
  - {if: {software.sharding: deepspeed, training.precision: bf16}, set: {training.weights: bf16}}
  - {if: {software.sharding: deepspeed, training.precision: fp16}, set: {training.weights: fp16}}
  - when: {keeps_16_bits: unset}
    if: {software.sharding: not deepspeed, parallel.zero: 2 3, training.finetune: full,
      training.weights: bf16 fp16,
         training.precision: bf16 fp16}
    set: {training.weights: fp32}
    note: Under FSDP with mixed precision, accelerate keeps the trained weights in fp32.
  - {if: {training.weights: bf16}, fill: {training.precision: bf16}}
  - {if: {training.weights: fp16}, fill: {training.precision: fp16}}
  - {if: {training.weights: bf16, training.precision: fp16}, set: {training.weights: fp16}} # as many bytes
  - {if: {training.weights: fp16, training.precision: bf16}, set: {training.weights: bf16}}
  - {when: {tf32: true}, fill: {training.precision: tf32}}
  - {fill: {training.precision: fp32}}
  - if: {software.sharding: not deepspeed, training.finetune: full, training.weights: bf16 fp16,
     training.optimizer: adam}
    set: {training.optimizer: adam-bf16}
  - {if: {software.sharding: deepspeed}, set: {training.fused_optimizer: ~}}
  - {if: {training.offload: optimizer all}, set: {training.fused_optimizer: ~}}
  - {ask: {training.weights: bf16}, because: the training script chooses the type that it loads}
  - if: {rl.algorithm: unset}
    rows:
      - {ask: {training.seq_len: 2048}, because: the recipe sets no limit on a sample}
      - when: {pads_to_limit: off}
        if: {training.packing: off}
        ask: {training.lengths: 500}
        because: samples are not packed, and each is simulated as long as the cut-off
  - if: {rl.algorithm: grpo}
    rows:
      - {theirs: num_generations, ours: rl.samples_per_prompt, type: count}
      - {theirs: num_iterations, ours: rl.epochs, type: count}
      - {theirs: beta, ours: rl.reference, values: {"off": false, "on": true}}
      - {theirs: use_vllm, ours: inference.engine, values: {true: vllm, false: transformers}}
      - {theirs: max_prompt_length, ours: inference.prompt_tokens, call: cut_off}
      - {theirs: max_completion_length, ours: inference.output_tokens, call: cut_off}
      - {when: {use_vllm: true},
         rows: [{theirs: vllm_tensor_parallel_size, ours: inference.tensor, type: count}]}
      - {when: {vllm_mode: server, use_vllm: true}, unmodelled: generation is simulated on the learner's GPUs}
      - {when: {vllm_mode: colocate, use_vllm: true}, theirs: vllm_gpu_memory_utilization,
         ours: inference.memory_fraction,
         type: share}
      - {when: {vllm_mode: colocate, use_vllm: true}, theirs: vllm_enable_sleep_mode, ours: rl.sleeps,
         values: {"off": false, "on": true}}
      - {call: responses, set: {training.packing: ~, training.steps: ~}, fill: {training.padding_free: false}}
harmless: >-
  *_dir *_path *_file *_name *dataset* *seed *learning_rate lr lr_* *_lr *weight_decay adam_* *warmup*
  max_grad_norm num_train_epochs max_samples do_* *eval* predict_* save_* log_* logging_* report_to run_name
  *wandb* swanlab* trackio* *hub* resume_* overwrite_* ddp_timeout ddp_backend local_rank *template* *_token
  special_tokens eot_tokens max_new_tokens token* trust_remote_code *revision* dataloader_* preprocessing_*
  remove_unused_columns lora_alpha lora_fan_in_fan_out lora_task_type *use_rslora beta label_smoothing*
  loss_type epsilon* temperature top_p top_k reward_* scale_rewards system_prompt plot_loss *_only_loss
  *ft_loss *.use_reentrant *_cls_to_wrap *state_dict_type *ram_efficient_loading *sync_module_states
  *use_orig_params *fsdp_version fsdp_config.version *limit_all_gathers tf32 bnb_4bit_* low_cpu_mem_usage
  debug metric_for_best_model greater_is_better load_best_model_at_end average_tokens_across_devices callbacks
  max_prompt_length ddp_find_unused_parameters *.bnb_4bit_* vllm_server_* packing_strategy streaming
