# Source: axolotl-ai-cloud/axolotl 067b021, src/axolotl/utils/schemas/.
base: trainer
label: an Axolotl recipe
marks: [{base_model: given, program model_name_or_path: unset axolotl*},
  {program: axolotl axolotl.cli.train, task: train unset}]
aliases:
  model_name_or_path: base_model
  max_length: sequence_len
  per_device_train_batch_size: micro_batch_size
  optim: optimizer
  packing: sample_packing
  pads_to_limit: pad_to_sequence_len
  task: rl
  bf16: bfloat16
  fp16: float16
  use_liger_kernel: liger_fused_linear_cross_entropy
  num_generations: trl.num_generations
  max_completion_length: trl.max_completion_length
  num_iterations: trl.num_iterations
  beta: trl.beta
  use_vllm: trl.use_vllm
  vllm_mode: trl.vllm_mode
# Its FSDP 2 set-up leaves the weights in the type that was loaded.
defaults: {max_length: 512, per_device_train_batch_size: 1, bf16: auto, packing: false, lora_dropout: 0,
  keeps_16_bits: true,
           num_generations: 8, max_completion_length: 512, beta: 0, use_vllm: false, vllm_mode: server}
rows:
  - {when: {diffusion.*: given}, refuse: rigsim does not model diffusion models}
  - {theirs: adapter, ours: training.finetune, strict: true, values: {lora: lora, qlora: qlora}}
  - {when: {bf16: true auto}, peeks: true, set: {training.weights: bf16}}
  - {when: {fp16: true, bf16: off auto}, peeks: true, set: {training.weights: fp16}}
  - {when: {fp16: off, bf16: false}, peeks: true, set: {training.weights: fp32}}
  - {when: {flash_attention: true}, set: {software.attention: flash2}}
  - {when: {sdp_attention: true}}
  - {when: {gradient_checkpointing: offload*}, set: {training.recompute: full},
     theirs: gradient_checkpointing, call: offload_activations}
  - {when: {plugins: "*cut_cross_entropy*"}, peeks: true, set: {software.chunked_loss: true}}
  - {when: {cut_cross_entropy chunked_cross_entropy: true}, set: {software.chunked_loss: true}}
  - {when: {use_liger_kernel: true, liger_*: given}, set: {software.liger: true}}
  - {when: {plugins: "*kernels* *spectrum* *kd* *llm_compressor* *densemixer*"}, unmodelled: a plugin}
  - {theirs: tensor_parallel_size, ours: parallel.tensor, type: count}
  - {theirs: context_parallel_size sequence_parallel_degree, ours: parallel.context, type: count}
  - {theirs: expert_parallel_size, ours: parallel.expert, type: count}
  - {when: {dp_replicate_size: given}, theirs: dp_shard_size, call: shard_group}
  - {when: {reward_model: true}, set: {model.head: score}}
  - {when: {process_reward_model: true}, set: {model.head: score}}
closing:
  - {when: {fp8: true}, set: {training.precision: fp8}}
harmless: >-
  val_set_size num_epochs saves_per_epoch model_type *_config_type cls_model_config processor_type strict
  plugins train_on_inputs loss_watchdog_* early_stopping_patience auto_resume_* rl_beta orpo_alpha kto_*
  cosine_* eta_min base_model_* shuffle_* use_wandb use_swanlab use_tensorboard *otel*
  experimental_skip_move_to_device reinit_weights dp_shard_size pad_to_sequence_len pads_to_limit num_labels
  trl.temperature trl.top_p trl.epsilon trl.reward_* trl.scale_rewards trl.loss_type trl.log_*
  trl.vllm_server_*
