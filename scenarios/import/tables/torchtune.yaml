# Source: pytorch/torchtune bd2a0fc, recipes/ and the builders in torchtune/models/.
label: a torchtune recipe
marks: [{model._component_ policy_model._component_: given}, {program: tune, task: run}]
defaults: {gradient_accumulation_steps: 1, enable_activation_checkpointing: false, compile: false,
  dataset.packed: false,
           fsdp_reshard_after_forward: true, model.lora_rank: 8}
rows:
  - {when: {policy_model._component_: given},
     refuse: rigsim does not read PPO recipes; describe the job under 'rl'}
  - {when: {model._component_: given, optimizer._component_: unset},
     refuse: "it has no optimizer, so it is not a training recipe"}
  - {set: {software.stack: pytorch}}
  - theirs: model._component_
    call: model
    values:
      "*gemma_2b": google/gemma-2b
      "*gemma_7b": google/gemma-7b
      "*gemma2_2b": google/gemma-2-2b
      "*gemma2_9b": google/gemma-2-9b
      "*gemma2_27b": google/gemma-2-27b
      "*llama2_7b": meta-llama/Llama-2-7b-hf
      "*llama2_13b": meta-llama/Llama-2-13b-hf
      "*llama2_70b": meta-llama/Llama-2-70b-hf
      "*llama3_8b": meta-llama/Meta-Llama-3-8B
      "*llama3_70b": meta-llama/Meta-Llama-3-70B
      "*llama3_1_8b": meta-llama/Llama-3.1-8B
      "*llama3_1_70b": meta-llama/Llama-3.1-70B
      "*llama3_1_405b": meta-llama/Llama-3.1-405B
      "*llama3_2_1b": meta-llama/Llama-3.2-1B
      "*llama3_2_3b": meta-llama/Llama-3.2-3B
      "*llama3_3_70b": meta-llama/Llama-3.3-70B-Instruct
      "*llama4_scout_17b_16e": meta-llama/Llama-4-Scout-17B-16E
      "*llama4_maverick_17b_128e": meta-llama/Llama-4-Maverick-17B-128E
      "*mistral_7b": mistralai/Mistral-7B-v0.1
      "*phi3_mini": microsoft/Phi-3-mini-4k-instruct
      "*phi4_14b": microsoft/phi-4
      "*qwen2_0_5b": Qwen/Qwen2-0.5B
      "*qwen2_1_5b": Qwen/Qwen2-1.5B
      "*qwen2_7b": Qwen/Qwen2-7B
      "*qwen2_5_0_5b*": Qwen/Qwen2.5-0.5B
      "*qwen2_5_1_5b*": Qwen/Qwen2.5-1.5B
      "*qwen2_5_3b*": Qwen/Qwen2.5-3B
      "*qwen2_5_7b*": Qwen/Qwen2.5-7B
      "*qwen2_5_14b*": Qwen/Qwen2.5-14B
      "*qwen2_5_32b*": Qwen/Qwen2.5-32B
      "*qwen2_5_72b*": Qwen/Qwen2.5-72B
      "*qwen3_0_6b*": Qwen/Qwen3-0.6B
      "*qwen3_1_7b*": Qwen/Qwen3-1.7B
      "*qwen3_4b*": Qwen/Qwen3-4B
      "*qwen3_8b*": Qwen/Qwen3-8B
      "*qwen3_14b*": Qwen/Qwen3-14B
      "*qwen3_32b*": Qwen/Qwen3-32B
  - {theirs: model._component_, ours: training.finetune,
     values: {"*.qlora_*": qlora, "*.lora_*": lora, given: full}}
  - {when: {model.quantize_base: true}, set: {training.finetune: qlora}}
  - if: {training.finetune: lora qlora}
    rows:
      - {theirs: model.lora_rank, ours: training.lora_rank, type: count}
      - {theirs: model.lora_dropout, ours: training.lora_dropout, type: share}
      - {theirs: model.lora_attn_modules, ours: training.lora_targets, call: lora_targets,
         with_feed_forward: model.apply_lora_to_mlp}
      - {when: {model.apply_lora_to_mlp: given}}
  - {theirs: batch_size, ours: training.micro_batch, type: count}
  - {theirs: gradient_accumulation_steps, ours: training.accumulation, type: count}
  # `dtype` is the type of everything: it keeps no fp32 copies.
  - {theirs: dtype, ours: training.precision, values: {bf16: bf16, fp32: fp32}}
  - theirs: optimizer._component_
    ours: training.optimizer
    values: {"*8bit": adam-8bit, "*.Adam *AdamW": adam, "*.SGD": sgd}
  - {theirs: optimizer.fused, ours: training.fused_optimizer, values: {true: true, false: false}}
  - {when: {optimizer._component_: bitsandbytes.*}, peeks: true, set: {training.fused_optimizer: true}}
  - {when: {optimizer._component_: "*.Paged*"}, unmodelled: its state is simulated on the GPU}
  - {if: {training.precision: bf16}, set: {training.weights: bf16, training.gradients: bf16},
     fill: {training.optimizer: adam}}
  - {if: {training.precision: bf16, training.optimizer: adam}, set: {training.optimizer: adam-bf16}}
  - {theirs: enable_activation_checkpointing, ours: training.recompute, values: {true: full, false: none}}
  - {theirs: compile compile.model, ours: software.compile, values: {true: true, false: false}}
  - {when: {loss._component_: "*LinearCrossEntropyLoss *Chunked*"}, set: {software.chunked_loss: true}}
  - {when: {loss._component_: "*DPOLoss *RSOLoss"}, set: {training.objective: dpo}}
  - {when: {loss._component_: "*GRPO*"},
     refuse: rigsim does not read torchtune's GRPO recipes; describe the job under 'rl'}
  - {when: {teacher_model._component_: given}, assume: {training.objective: sft},
     because: "the teacher's passes and memory are left out, so the real step is longer and larger"}
  - {theirs: tokenizer.max_seq_len, ours: training.seq_len, type: count}
  - {ask: {training.seq_len: 2048}, because: the recipe sets no limit on a sample}
  - {theirs: dataset.packed, ours: training.packing, values: {true: true, false: false}}
  - {if: {training.packing: off}, ask: {training.lengths: 500},
     because: "samples are not packed, and each is simulated as long as the cut-off"}
  # Its recipes for several GPUs all shard.
  - {theirs: fsdp_reshard_after_forward, ours: parallel.zero, values: {true: 3, false: 2}}
  - {when: {fsdp_cpu_offload fsdp.cpu_offload: true}, set: {training.offload: all}}
  - {theirs: enable_activation_offloading, call: offload_activations}
  - {theirs: tensor_parallel_dim, ours: parallel.tensor, type: count}
  - {theirs: context_parallel_dim, ours: parallel.context, type: count}
  - {when: {data_parallel_replicate_dim: given}, theirs: data_parallel_shard_dim, call: shard_group}
  - {when: {enable_fp8_training: true}, set: {training.precision: fp8}}
harmless: >-
  output_dir *checkpointer tokenizer dataset dataset_val seed shuffle epochs max_steps_per_epoch
  batch_size_val run_val_* log_* metric_logger profiler lr_scheduler resume_* save_* clip_grad_norm device
  optimizer.lr optimizer.weight_decay *.lora_alpha loss.beta loss.label_smoothing tensor_parallel_plan
  low_cpu_ram base_model_path name kd_ratio
