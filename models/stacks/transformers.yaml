base: pytorch
label: Transformers
description: Hugging Face models under the Trainer, TRL, Axolotl, LLaMA-Factory or ms-swift
source: >-
  Modelled on huggingface/transformers 5, huggingface/peft and huggingface/accelerate.
  Times and traffic factors are estimates, fitted to the published runs listed in docs/accuracy.md.
defaults:
  fused_optimizer: unless-named # the Trainer's own choice is fused, and the adamw_torch that recipes name is not
  master_weights: false
offers:
  sequence: false
  per_op_recompute: false
  deepspeed: true
requires:
  started_by_torchtitan: false
  started_by_loop: false
tuning:
  eager:
    launch_time: 13.83 us # time: 14 us x1.6
    saved_activations: 1
  micro_batch_time: 2.339 ms # time: 2 ms x2
  step_time: 16.75 ms # time: 10 ms x2
  fragmentation: 0.3316 # memory: 0.25 x2
  prefetched_parameters: 0 # Accelerate leaves FSDP's prefetching off
  recompute_stops_early: false # reentrant checkpoints, as recipes ask for
  loss_follows_model: false
  library_models: true
  loops_over_experts: true
  defers_sharded_reduction: true
  keeps_ends_gathered: true
  scatters_in_precision: true
