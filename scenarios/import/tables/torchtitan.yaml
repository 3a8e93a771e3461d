# Source: pytorch/torchtitan b5bcd76, torchtitan/config/configs.py. Its recipes are Python, so this table is
# for
# export; reading it back shows what the flags leave unsaid.
label: torchtitan's flags
framework: torchtitan
rows:
  - {set: {software.stack: torchtitan, parallel.zero: 0, training.precision: bf16}}
  - {theirs: training.max_context_length, ours: training.seq_len, type: count}
  - write:
      training.num_tokens_per_microbatch_per_dp_rank: =derived.tokens_per_pass
      training.num_tokens_per_train_step: =derived.tokens_per_step
      parallelism.data_parallel_replicate_degree: =derived.replicate_degree
      parallelism.data_parallel_shard_degree: =derived.shard_degree
  - {theirs: training.steps, ours: training.steps, type: amount}
  - {when: {training.mixed_precision_param: float32}, set: {training.precision: fp32},
     exported: {training.precision: fp32 tf32}}
  - {when: {training.dtype: bfloat16}, set: {training.optimizer: adam-bf16}, exported: true}
  - {theirs: optimizer.implementation, ours: training.fused_optimizer, values: {fused: true, foreach: false}}
  - {exported: {training.optimizer: not adam adam-bf16}, cannot: has Adam alone}
  - {exported: {training.objective: dpo}, cannot: has no preference training}
  - {exported: {training.offload: optimizer activations}, cannot: offloads all state or none}
  - {when: {training.enable_cpu_offload: true}, set: {training.offload: all}, exported: true}
  - {theirs: parallelism.fsdp_reshard_after_forward, ours: parallel.zero, values: {always: 3, never: 2}}
  - {theirs: parallelism.tensor_parallel_degree, ours: parallel.tensor, type: count}
  - {theirs: parallelism.enable_sequence_parallel, ours: parallel.sequence,
     values: {true: true, false: false},
     exported: {parallel.tensor: not 1}}
  - {theirs: parallelism.context_parallel_degree, ours: parallel.context, type: count}
  - {theirs: parallelism.expert_parallel_degree, ours: parallel.expert, type: count}
  - {theirs: parallelism.pipeline_parallel_degree, ours: parallel.pipeline, type: count}
  - exported: {parallel.pipeline: not 1}
    write:
      training.disable_cuda_graphs: true
      parallelism.num_pp_microbatches: =training.accumulation
      parallelism.module_fqns_per_model_part: =derived.modules
    rows:
      - {theirs: parallelism.pipeline_parallel_schedule, ours: parallel.schedule,
         exported: {parallel.chunks: 1},
         values: {1F1B: 1f1b, GPipe: gpipe}}
      - {theirs: parallelism.pipeline_parallel_schedule, ours: parallel.schedule,
         exported: {parallel.chunks: not 1},
         values: {Interleaved1F1B: 1f1b, LoopedBFS: gpipe}}
      - {when: {parallelism.pipeline_parallel_schedule: InterleavedZeroBubble},
         set: {parallel.schedule: zero-bubble},
         exported: true}
  - {theirs: compile.enable, ours: software.compile, values: {true: true, false: false}}
  - {theirs: compile.enable_async_tensor_parallel, ours: software.overlap_tensor,
     values: {true: true, false: ~},
     exported: {parallel.tensor: not 1}}
  - {theirs: activation_checkpoint, ours: training.recompute,
     values: {none: none, selective: per-op, full: full}}
