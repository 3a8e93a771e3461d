# Source: hiyouga/LLaMA-Factory ff6d4d1, src/llamafactory/v1/config/.
base: trainer
label: a LLaMA-Factory v1 recipe
marks: [{model: given, train_dataset: given}]
aliases:
  model_name_or_path: model
  max_length: cutoff_len
  per_device_train_batch_size: micro_batch_size
  gradient_checkpointing: enable_activation_checkpointing
  attn_implementation: flash_attn
  lora_r: peft_config.r
  lora_dropout: peft_config.lora_dropout
  lora_target_modules: peft_config.target_modules
  deepspeed: dist_config.config_file
defaults: {max_length: 2048, per_device_train_batch_size: 1, bf16: true, gradient_checkpointing: true,
           lora_target_modules: all, lora_dropout: 0.05, dtype: bfloat16}
rows:
  - {theirs: global_batch_size, ours: training.global_batch, type: count}
  - {theirs: peft_config.name, ours: training.finetune, values: {lora: lora}}
  - {when: {quant_config.quantization_bit: 4}, if: {training.finetune: lora}, set: {training.finetune: qlora}}
  - {theirs: dist_config.name, ours: parallel.zero, values: {fsdp*: 3, deepspeed: ~}}
  - {theirs: dist_config.ep_size, ours: parallel.expert, type: count}
  - {theirs: cp_size, ours: parallel.context, type: count}
  - {theirs: cp_mode, ours: parallel.context_exchange, values: {ulysses: all-to-all}}
  - {when: {kernel_config.name: liger_kernel}, set: {software.liger: true}}
  - {when: {batching_strategy: "*padding_free"}, set: {training.padding_free: true}}
  - {when: {pref_beta pref_loss: given}, set: {training.objective: dpo}}
harmless: model_class sample_backend init_config *.lora_alpha quant_config.name
