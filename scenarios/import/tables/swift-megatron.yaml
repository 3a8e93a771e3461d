# ms-swift's front end to Megatron Core, which names a hub model and gives its switches a value.
# Source: modelscope/ms-swift 3602360, swift/megatron/arguments/megatron_args.py.
base: megatron
label: an ms-swift Megatron command
marks: [{program: megatron, task: sft pt rlhf}]
switches: valued
aliases: {seq_length: max_length, tuner_type: train_type}
defaults: {micro_batch_size: 1, global_batch_size: 16, recompute_granularity: selective,
  attention_backend: flash,
           use_distributed_optimizer: true, hidden_dropout: 0, attention_dropout: 0, tuner_type: full,
           lora_rank: 8,
           lora_dropout: 0.05, target_modules: all-linear, padding_free: true, packing: false, rlhf_type: dpo,
           torch_dtype: bfloat16, num_generations: 8, max_completion_length: 512, beta: 0.04, sleep_level: 0}
rows:
  - {theirs: model, call: model}
  - {when: {task: rlhf}, theirs: rlhf_type, call: task}
  - {theirs: torch_dtype, ours: training.precision, values: {bfloat16: bf16, float16: fp16, float32: fp32}}
  - {theirs: tuner_type, ours: training.finetune, values: {lora lora_llm: lora, full: full}}
  - if: {training.finetune: lora}
    rows:
      - {theirs: lora_rank, ours: training.lora_rank, type: count}
      - {theirs: lora_dropout, ours: training.lora_dropout, type: share}
      - {theirs: target_modules, ours: training.lora_targets, call: lora_targets}
  - {theirs: task_type, ours: model.head,
     values: {causal_lm generative_reranker: ~, seq_cls reranker: score, embedding: embedding}}
  - {when: {task: dpo}, set: {training.objective: dpo}}
  - {when: {task: rm}, set: {model.head: score}}
  - when: {task: kto}
    assume: {training.objective: dpo}
    because: KTO scores as many sequences as DPO and trains on half of them, so the real step is shorter
  - {when: {task: gkd}, refuse: rigsim does not model distillation from a teacher}
  - {when: {task: grpo}, set: {rl.algorithm: grpo}}
closing:
  - {when: {task: rm}, call: pairs}
  - if: {rl.algorithm: unset}
    rows:
      - {theirs: packing, ours: training.packing, values: {true: true, false: false}}
      - {if: {training.packing: off}, theirs: padding_free, ours: training.padding_free,
         values: {true: true, false: ~}}
      - {theirs: group_by_length, ours: training.group_by_length, values: {true: true, false: ~}}
      - {ask: {training.seq_len: 2048}, because: the command sets no limit on a sample}
      - {if: {training.packing: off}, ask: {training.lengths: 500},
         because: "samples are not packed, and each is simulated as long as the cut-off"}
  - if: {rl.algorithm: grpo}
    rows:
      - {theirs: num_generations, ours: rl.samples_per_prompt, type: count}
      - {theirs: beta, ours: rl.reference, values: {"off": false, "on": true}}
      - {theirs: max_prompt_length, ours: inference.prompt_tokens, call: cut_off}
      - {theirs: max_completion_length, ours: inference.output_tokens, call: cut_off}
      - {theirs: vllm_tensor_parallel_size, ours: inference.tensor, type: count}
      - {when: {vllm_mode: server}, unmodelled: generation is simulated on the learner's GPUs}
      - {when: {vllm_mode: colocate}, theirs: vllm_gpu_memory_utilization, ours: inference.memory_fraction,
         type: share}
      - {when: {vllm_mode: colocate}, theirs: sleep_level, ours: rl.sleeps,
         values: {"off": false, "on": true}}
      - {call: responses, set: {training.seq_len: ~, training.steps: ~}}
harmless: >-
  *dataset* *_dir *_name model_author model_type load_from_cache_file system num_train_epochs dataloader_*
  logging_* report_to merge_lora *_alpha freeze_vit freeze_aligner loss_type beta epsilon* temperature top_p
  top_k reward_* use_vllm external_plugins *thinking* check_model use_hf num_labels padding_free vllm_server_*
  vllm_max_model_len
usually_on: "*_fusion moe_grouped_gemm"
