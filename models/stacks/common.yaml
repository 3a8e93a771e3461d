# What stacks have in common; it is no stack itself. A stack's file names its `base` and states what differs.
# Between them they must state every key, and models/spec/stack/stack.c says what each one means.
#
# rigsim-fit rewrites each number marked `time` or `memory`, in the file that states it, from the runs of all the
# stacks that take it from there. The mark gives the estimate that it is pulled towards, and the factor by which
# that may be off.
alternative: pytorch
transformer_alternative: pytorch
defaults:
  compile: false
  fused_norm: false
  chunked_loss: false
  overlap_data: false
  overlap_tensor: false
  fp32_gradients: false
  liger: false
  offloads_activations: false
  master_weights: true
  overlap_data_from_zero: 0
  fused_optimizer: always
  overlap_switch: ""
offers:
  tensor: false
  sequence: false
  pipeline: false
  interleaving: false
  zero_bubble: false
  context: false
  expert: false
  hybrid_sharding: false
  selective_recompute: false
  per_op_recompute: false
  deepspeed: false
requires:
  only_1f1b: false
  started_by_megatron: false
  started_by_torchtitan: false
  started_by_deepspeed: false
  started_by_trainer: false
  started_by_loop: false
tuning:
  eager:
    saved_activations: 1 # memory: 1 x1.06
    fp8_cast_bytes: 10 # time: 10 x1.5
    loss_saved_bytes: 4 # memory: 4 x1.25
    chunked_loss_bytes: 2 # memory: 2 x1.3
    fused_pointwise: false
    fused_rotary: false
    fused_softmax: false
  compiled:
    launch_time: 3 us # time: 3 us x2
    pointwise_traffic: 1 # time: 1 x1.25
    saved_activations: 1 # memory: 1 x1.06
    fp8_cast_bytes: 5 # time: 5 x1.5
    loss_traffic_bytes: 14 # time: 14 x1.4
    loss_saved_bytes: 4 # memory: 4 x1.25
    loss_peak_bytes: 6 # memory: 6 x1.25
    chunked_loss_bytes: 2 # memory: 2 x1.3
    fused_pointwise: true
    fused_rotary: true
    fused_softmax: true
  tensor_overlap_share: 0.8 # time: 0.8 x1.2
  pipeline_time: 1 # time: 1 x1.6
  long_softmax_traffic: 1
  expert_load_spread: 0.25
  bucket_size: 1 GB
  bucket_size_per_rank: 0 B
  sharded_tensor_time: 20 us # time: 20 us x2
  master_tensor_time: 0 s
  prefetched_parameters: 1e12
  sharded_copies: 1 # time: 1 x1.6
  host_update_rate: 3 GB/s
  sharding_buffers: 0 B
  dequantise_traffic: 2.578 # time: 2 x1.25
  checkpoint_fragmentation: 0.3999 # memory: 0.2 x1.5
  outgrown_logits: 2 # an estimate: ms-swift's runs reserve 1.1 to 2.6
  fp8_weight_bytes: 0
  update_scratch_bytes: 0
  communicator_memory: 0.4 GiB # memory: 0.4 GiB x1.7
  runtime_memory: 1 GiB # memory: 1 GiB x1.3
  host_process_memory: 3 GiB # an estimate
  fused_projections: false
  pads_vocabulary: false
  fused_accumulation: false
  keeps_dummy_gradients: false
  persistent_gradients: false
  recompute_stops_early: false
  loss_follows_model: false
  softmax_needs_four_heads: false
  overlaps_tensor_backward: false
  regathers_input: false
  caches_fp8_weights: false
  casts_master_weights: false
  zero2_shards_weights: false
  overlaps_weight_gather: false
  zero1_all_reduces: false
  overlaps_interleaved_sends: false
  pipeline_blocks_host: false
  scatters_pipeline_sends: false
  balances_stages: false
  autocasts: false
  library_models: false
  fp32_adapters: false
  fused_adapters: false
  fused_gates: false
  loops_over_experts: false
  keeps_experts_whole: false
  defers_sharded_reduction: false
  scatters_in_precision: false
  zero2_all_reduces: false
  keeps_ends_gathered: false
  joins_shard_groups_each_pass: false
  copies_gradient_buckets: false
  sums_host_gradients_on_device: false
  convolution:
    tensor_time: 0.8993 # time: 1.1 x1.25
    fp32_time: 0.9999 # time: 1.1 x1.25
    winograd_gain: 1.857 # time: 2 x1.25
    window_traffic: 0.9818 # time: 0.5 x2
    transpose_traffic: 0.4951 # time: 0.7 x1.5
    cache_reuse: 0.3135 # time: 0.4 x2
    depthwise_traffic: 3.22 # time: 2 x2
    depthwise_steps: 10.12 # time: 10 x2
    plain_depthwise_steps: 27.02 # time: 20 x2
    nchw_norm_traffic: 1.161 # time: 1.1 x1.25
    nchw_norm_steps: 30.63 # time: 25 x2
    nhwc_norm_traffic: 1.04 # time: 1 x1.25
    strided_steps: 15 # an estimate: a captured Llama then takes as long as the built-in one, which is fitted to its runs
    odd_group_steps: 6.368 # captured: 5 x2
    indexing_steps: 35.64 # time: 25 x2
    autotuning_spread: 0.02801 # time: 0.02 x2
    fused_traffic: 1.25 # an estimate: between the two stacks that were measured
rl: # a loop written in Python, as in rl_games and CleanRL
  act_time: 1.275 ms # time: 1 ms x2
  advantage_time: 80 us # an estimate: eight small operators
  update_time: 2.688 ms # time: 2 ms x2
  agree_time: 1.113 ms # time: 0.5 ms x3
  copy_rate: 8 GB/s # an estimate: one thread's copy into pinned memory
  assembly_rate: 20 GB/s # an estimate: the steps are written into one buffer as they come
  core_flops: 20 GFLOP/s # an estimate: small fp32 batches with AVX2
  updates_block_acting: false
