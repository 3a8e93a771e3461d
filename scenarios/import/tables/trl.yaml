# Source: huggingface/trl f2cd577, trainer/{base,model,sft,dpo,grpo}_config.py. The alignment handbook and
# Open R1
# use the same classes.
base: trainer
label: a TRL recipe
marks:
  - {program: trl trl.scripts.* sft.py dpo.py grpo.py orpo.py kto.py,
     task: unset sft dpo grpo kto reward rloo}
  - {model_name_or_path: given,
     use_peft packing dataset_mixture.* dataset_mixer.* beta num_generations reward_funcs: given}
  - {model_name_or_path: given, dataset_name: given, program: unset}
defaults: {max_length: 1024, gradient_checkpointing: true, bf16: true, dtype: float32, packing: false,
  lora_r: 16,
           lora_dropout: 0.05, num_generations: 8, max_completion_length: 512, beta: 0, use_vllm: false,
           vllm_mode: colocate, vllm_gpu_memory_utilization: 0.3}
rows:
  - {call: task}
  - {when: {task: sft, loss_type: unset chunked_nll, use_liger_kernel: off}, peeks: true,
     set: {software.chunked_loss: true}}
  - {exported: {training.objective: not dpo, software.chunked_loss: off, software.liger: off},
     write: {loss_type: nll}}
