# Source: huggingface/accelerate 16cb6eb, commands/config/config_args.py and commands/launch.py.
label: an accelerate config
marks: [{distributed_type: given}, {compute_environment: given}]
left_to_script: auto
rows:
  - {theirs: num_processes, ours: cluster.gpus, type: count, values: {"-1": ~}}
  - {theirs: num_machines, call: machines}
  - if: {training.precision: unset}
    theirs: mixed_precision
    ours: training.precision
    values: {bf16: bf16, fp16: fp16, fp8: fp8, "false": ~}
  - {when: {distributed_type: MULTI_GPU NO}}
  - when: {distributed_type use_deepspeed: DEEPSPEED true}
    fill: {software.stack: transformers, software.sharding: deepspeed}
    rows:
      - {when: {deepspeed_config.deepspeed_config_file: unset}, set: {parallel.zero: 2}}
      - {theirs: deepspeed_config.zero_stage, ours: parallel.zero, strict: true,
         values: {0: 0, 1: 1, 2: 2, 3: 3}}
      - {theirs: deepspeed_config.gradient_accumulation_steps, ours: training.accumulation, type: count,
         if: {training.accumulation: unset}}
      - {when: {"*offload_optimizer_device *offload_param_device": nvme}, peeks: true,
         unmodelled: simulated as offload to host memory}
      - {when: {deepspeed_config.offload_optimizer_device: cpu nvme}, set: {training.offload: optimizer}}
      - {when: {deepspeed_config.offload_param_device: cpu nvme}, if: {parallel.zero: 3},
         set: {training.offload: all}}
  - when: {distributed_type use_fsdp: FSDP true}
    fill: {software.stack: transformers}
    set: {parallel.zero: 3}
    rows:
      - theirs: fsdp_config.fsdp_sharding_strategy
        ours: parallel.zero
        values: {FULL_SHARD 1: 3, SHARD_GRAD_OP 2: 2, NO_SHARD 3: 0}
      - theirs: fsdp_config.fsdp_reshard_after_forward
        ours: parallel.zero
        values: {"true FULL_SHARD": 3, "false SHARD_GRAD_OP": 2, NO_SHARD: 0}
      - {when: {fsdp_config.fsdp_offload_params: true}, set: {training.offload: all}}
      - {when: {fsdp_config.fsdp_activation_checkpointing: true}, set: {training.recompute: full}}
  - {theirs: "*parallelism_config_tp_size", ours: parallel.tensor, type: count}
  - {theirs: "*parallelism_config_cp_size", ours: parallel.context, type: count}
  - {when: {"*parallelism_config_sp_size": on}, theirs: "*parallelism_config_sp_size", ours: parallel.context,
     type: count,
     set: {parallel.context_exchange: all-to-all}}
  - when: {"*parallelism_config_dp_replicate_size": given}
    theirs: "*parallelism_config_dp_shard_size"
    call: shard_group
  - {when: {dynamo_config.dynamo_backend dynamo_backend: inductor}, set: {software.compile: true}}
  - {when: {"*backward_prefetch": BACKWARD_PRE}}
  - {when: {"*auto_wrap_policy": TRANSFORMER_BASED_WRAP}}
closing:
  - {theirs: deepspeed_config.deepspeed_config_file, call: config, table: deepspeed}
harmless: >-
  compute_environment debug downcast_bf16 machine_rank main_* rdzv_backend same_network tpu_* gpu_ids
  mixed_precision enable_cpu_affinity use_parallelism_config *.deepspeed_multinode_launcher
  *.deepspeed_hostfile *.zero3_init_flag *.zero3_save_16bit_model *.gradient_clipping
  *.gradient_accumulation_steps *_cls_to_wrap *state_dict_type *ram_efficient_loading *sync_module_states
  *use_orig_params *fsdp_version *_dp_shard_size *_sp_backend *_is_variable
