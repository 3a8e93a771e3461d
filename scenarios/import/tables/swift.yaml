# Source: modelscope/ms-swift 3602360, swift/arguments/, swift/trainers/arguments.py and swift/config/.
base: trainer
label: an ms-swift command
marks:
  - {program: swift, task: sft pt rlhf}
  - {program: unset sft.py pt.py rlhf.py, model: given, tuner_type train_type rlhf_type: given}
aliases:
  model_name_or_path: model
  tuner_type: train_type
  lora_target_modules: target_modules
  attn_implementation: attn_impl
  vllm_enable_sleep_mode: sleep_level
defaults: {per_device_train_batch_size: 1, gradient_accumulation_steps: ~, least_batch: 16,
  gradient_checkpointing: true,
           tuner_type: lora, lora_r: 8, lora_dropout: 0.05, lora_target_modules: all-linear, dtype: bfloat16,
           packing: false, num_generations: 8, max_completion_length: 512, beta: 0.04, use_vllm: false,
           vllm_gpu_memory_utilization: 0.9, rlhf_type: dpo}
rows:
  - {when: {task: rlhf}, theirs: rlhf_type, call: task}
  - {when: {gradient_accumulation_steps: unset}, theirs: least_batch, call: least_batch}
  - {when: {tuner_backend: unsloth}, set: {software.stack: unsloth}}
  - {theirs: tuner_type, ours: training.finetune, values: {lora lora_llm: lora, full: full}}
  - {when: {tuner_type: given}, if: {training.finetune: unset}, assume: {training.finetune: lora},
     because: this kind of adapter is simulated as LoRA}
  - {when: {quant_bits: 4}, if: {training.finetune: lora}, set: {training.finetune: qlora}}
  - {when: {dtype: bfloat16, fp16: off}, peeks: true, fill: {training.precision: bf16}}
  - {when: {dtype: float16 float32, bf16: off}, peeks: true, fill: {training.precision: fp16}}
  - {theirs: task_type, ours: model.head,
     values: {causal_lm generative_reranker: ~, seq_cls reranker: score, embedding: embedding}}
  - {when: {sequence_parallel_size: on}, theirs: sequence_parallel_size, ours: parallel.context, type: count,
     set: {parallel.context_exchange: all-to-all}}
  # Its own DeepSpeed configs, none of which overlaps.
  - when: {deepspeed: zero0 zero1 zero2 zero3 zero2_offload zero3_offload}
    set: {software.sharding: deepspeed, software.overlap_data: false}
    rows:
      - {theirs: deepspeed, ours: parallel.zero, values: {zero0: 0, zero1: 1, zero2*: 2, zero3*: 3}}
      - {theirs: deepspeed, ours: training.offload, values: {zero2_offload: optimizer, zero3_offload: all}}
harmless: >-
  model_author model_type load_from_cache_file system external_plugins check_model use_hf loss_scale
  *thinking* label_names num_labels problem_type router_aux_loss_coef truncation_strategy lazy_tokenize
  columns *_alpha quant_method freeze_vit freeze_aligner overlong_filter importance_sampling_level add_version
  vllm_max_model_len
