# Source: DeepSpeed edaa722, docs/_pages/config-json.md.
label: a DeepSpeed config
framework: DeepSpeed
marks:
  - {train_batch_size train_micro_batch_size_per_gpu zero_optimization* fp16.* bf16.* bfloat16.*: given,
     model_name_or_path model base_model program: unset}
  - {gradient_accumulation_steps: given, model* base_model program per_device* max_* output_dir: unset}
left_to_script: auto
aliases:
  bf16.enabled: bfloat16.enabled
defaults: {zero_optimization.stage: 0}
rows:
  - {when: {fp16 bf16 bfloat16: given}, refuse: 'expected an object such as {"enabled": true}'}
  - {if: {software.stack: transformers unsloth}, set: {software.sharding: deepspeed}}
  - {if: {software.stack: megatron*}, set: {software.stack: megatron-deepspeed}}
  - {fill: {software.stack: deepspeed}}
  - {call: deepspeed_batch}
  - {write: {train_batch_size: =training.global_batch, train_micro_batch_size_per_gpu: =training.micro_batch,
             gradient_accumulation_steps: =training.accumulation}}
  - {when: {bf16.enabled: true, fp16.enabled: true},
     refuse: fp16 is enabled too; DeepSpeed allows only one of them}
  - {theirs: bf16.enabled, ours: training.precision, values: {true: bf16, false: ~}}
  - {theirs: fp16.enabled, ours: training.precision, values: {true: fp16, false: ~}}
  - {exported: {training.precision: fp8 fp4}, cannot: multiplies in 16 bits or more}
  - theirs: data_types.grad_accum_dtype
    ours: training.gradients
    strict: true
    values: {bf16 bfloat16: bf16, fp16 float16: fp16, fp32 float32: fp32}
  - {theirs: optimizer.type, ours: training.optimizer,
     values: {AdamW Adam FusedAdam: adam, SGD: sgd, RMSprop: rmsprop}}
  # Without these, DeepSpeed's own defaults would replace the Trainer's arguments.
  - exported: {derived.under_trainer: true}
    write: {gradient_clipping: auto}
    rows:
      - exported: {training.optimizer: adam}
        write: {optimizer.params.lr: auto, optimizer.params.betas: auto, optimizer.params.eps: auto,
                optimizer.params.weight_decay: auto}
      - {exported: {training.optimizer: sgd rmsprop}, write: {optimizer.params.lr: auto}}
  - {theirs: zero_optimization.stage, ours: parallel.zero, strict: true, values: {0: 0, 1: 1, 2: 2, 3: 3}}
  - {exported: {parallel.zero: 0, training.offload: optimizer},
     write: {zero_optimization.stage: 1}} # even on one GPU
  - {exported: {training.offload: all}, write: {zero_optimization.stage: 3}}
  - {theirs: zero_optimization, ours: parallel.zero, values: {true: 1, false: 0}, exported: false}
  - {when: {"*offload_optimizer.device *offload_param.device": nvme}, peeks: true,
     unmodelled: simulated as offload to host memory}
  - {theirs: zero_optimization.offload_optimizer.device, values: {none cpu nvme auto: ~}, strict: true}
  - {theirs: zero_optimization.offload_param.device, values: {none cpu nvme auto: ~}, strict: true}
  - when: {zero_optimization.offload_optimizer.device zero_optimization.cpu_offload: cpu nvme true}
    exported: {training.offload: optimizer all}
    rows:
      - {if: {parallel.zero: not 0}, set: {training.offload: optimizer}}
      - {if: {parallel.zero: 0}, note: At stage 0 DeepSpeed does not offload the optimizer.}
  - when: {zero_optimization.offload_param.device zero_optimization.cpu_offload_params: cpu nvme true}
    exported: {training.offload: all}
    rows:
      - if: {parallel.zero: 3 unset}
        rows:
          - {when: {zero_optimization.offload_param.device: given}, if: {training.offload: unset},
             unmodelled: "without offload_optimizer; both are simulated on the host"}
          - {set: {training.offload: all}}
      - {if: {parallel.zero: 0 1 2}, note: Below stage 3 DeepSpeed does not offload the parameters.}
  - when: {"*offload_optimizer.device *offload_param.device": auto}
    ask: {training.offload: optimizer}
    because: its device is "auto", which the training script fills in
  - {theirs: zero_optimization.overlap_comm, ours: software.overlap_data, values: {true: true, false: false}}
  - when: {zero_optimization.overlap_comm: unset}
    rows:
      - {if: {parallel.zero: 3}, set: {software.overlap_data: true}}
      - {if: {parallel.zero: 0 1 2}, set: {software.overlap_data: false}}
  - {theirs: zero_optimization.mics_shard_size, ours: parallel.shard_group, type: count, values: {"-1 0": ~},
     exported: {derived.replica_groups: not 1}}
  - {theirs: tensor_parallel.autotp_size, ours: parallel.tensor, type: count, values: {0: ~},
     exported: {parallel.tensor: not 1}}
  - {theirs: expert_parallel.autoep_size, ours: parallel.expert, type: count,
     exported: {parallel.expert: not 1}}
  - {when: {expert_parallel.enabled: true}, exported: {parallel.expert: not 1}}
  - {theirs: sequence_parallel_size, ours: parallel.context, type: count, values: {1: ~},
     exported: {parallel.context: not 1}}
  - {when: {sequence_parallel_size: given}, if: {parallel.context: given},
     set: {parallel.context_exchange: all-to-all}}
  - when: {activation_checkpointing.*: given}
    peeks: true
    ask: {training.recompute: full}
    because: activation_checkpointing only tunes recomputation; the training script turns it on
  - {when: {"*.contiguous_gradients": true}} # these three are its defaults
  - {when: {"*.reduce_scatter": true}}
  - {when: {"*.allgather_partitions": true}}
  - {exported: {training.optimizer: adam-8bit adam-bf16}, write: {zero_allow_untested_optimizer: true}}
closing:
  - when: {torch_autocast.enabled amp.enabled: true}
    peeks: true
    ask: {training.precision: bf16}
    because: the config leaves mixed precision to autocast
  - when: {bf16.enabled: off, fp16.enabled: off, torch_autocast.enabled amp.enabled: off}
    if: {training.precision: unset}
    set: {training.precision: fp32}
    note: Neither fp16 nor bf16 is enabled, which means fp32.
harmless: >-
  steps_per_print wall_clock_breakdown dump_state memory_breakdown gradient_clipping prescale_gradients
  gradient_predivide_factor zero_allow_untested_optimizer zero_force_ds_cpu_optimizer cuda_visible_devices
  optimizer.params.* scheduler tensorboard wandb comet csv_monitor checkpoint *loss_scale* *.hysteresis
  *.consecutive_hysteresis *.initial_scale_power fp16.auto_cast *_on_model_save *.ignore_unused_parameters
usually_on: "*.contiguous_gradients *.reduce_scatter *.allgather_partitions"
