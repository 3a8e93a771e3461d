# The flags of torchrun, deepspeed, srun and accelerate launch. frameworks/gpus.c counts the GPUs of the
# first three.
base: accelerate
label: ~
aliases:
  deepspeed_config.zero_stage: zero_stage
  deepspeed_config.offload_optimizer_device: offload_optimizer_device
  deepspeed_config.offload_param_device: offload_param_device
  deepspeed_config.gradient_accumulation_steps: gradient_accumulation_steps
  deepspeed_config.deepspeed_config_file: deepspeed_config_file
  fsdp_config.fsdp_sharding_strategy: fsdp_sharding_strategy
  fsdp_config.fsdp_reshard_after_forward: fsdp_reshard_after_forward
  fsdp_config.fsdp_offload_params: fsdp_offload_params
  fsdp_config.fsdp_activation_checkpointing: fsdp_activation_checkpointing
rows:
  - {when: {launcher: accelerate}, theirs: config_file, call: config, table: accelerate}
harmless: >-
  master_* node_rank rdzv_* max_restarts standalone tee use_env hostfile role local_ranks_filter redirects
  log_dir multi_gpu fsdp_state_dict_type nodes ntasks* tasks_per_node gpus* gres cpus_per_task output error
  job_name container_* no_container_* mpi wait kill_on_bad_exit jobid partition account time exclusive label
  export mem launcher* force_multi no_local_rank
