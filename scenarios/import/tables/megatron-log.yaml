# The arguments that Megatron-LM prints as it starts. Nearly all have their flag's name.
base: megatron
label: Megatron-LM's table of arguments
rows:
  - {theirs: world_size, ours: cluster.gpus, type: count}
closing:
  - {note: "Of the arguments that rigsim does not use, only those known to bear on a step are listed."}
listed: >-
  *cpu_offload* *_offloading *cuda_graph mtp_num_layers *capacity_factor *deepep hybrid_override_pattern
  *precision_aware* fp8_param_gather fp4_param_gather *_pipeline_num_layers account_for_* rampup_batch_size
  moe_shared_expert_overlap moe_permute_fusion optimizer cross_entropy_loss_fusion
  distribute_saved_activations recompute_num_layers fp32_residual_connection overlap_moe_expert_parallel_comm
  deterministic_mode
