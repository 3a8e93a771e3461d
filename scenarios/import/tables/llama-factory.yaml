# Source: hiyouga/LLaMA-Factory ff6d4d1, src/llamafactory/hparams/ and model/adapter.py.
base: trainer
label: a LLaMA-Factory recipe
marks:
  - {model_name_or_path: given, stage finetuning_type cutoff_len template: given}
  - {program: llamafactory-cli lmf, task: train, model_class train_dataset: unset}
aliases:
  max_length: cutoff_len
  lora_target_modules: lora_target
  attn_implementation: flash_attn
  use_liger_kernel: enable_liger_kernel
  task: stage
defaults: {max_length: 2048, finetuning_type: lora, lora_r: 8, lora_dropout: 0, lora_target_modules: all,
           gradient_checkpointing: true, packing: false}
rows:
  - {when: {infer_backend export_dir do_predict: on, do_train: off}, refuse: this file is not for training}
  - {when: {use_unsloth: true}, set: {software.stack: unsloth}}
  - {theirs: finetuning_type, ours: training.finetune, values: {lora: lora, full: full}}
  - {when: {finetuning_type: oft}, assume: {training.finetune: lora},
     because: OFT's adapters are simulated as LoRA's}
  - {when: {finetuning_type: freeze}, assume: {training.finetune: full},
     because: "its frozen layers are simulated as trained, so the real step is shorter and smaller"}
  - {when: {quantization_bit: 4}, if: {training.finetune: lora}, set: {training.finetune: qlora}}
  - {when: {disable_gradient_checkpointing: true}, set: {training.recompute: none}}
  - {theirs: use_unsloth_gc, call: offload_activations}
  - {when: {task: pt}, peeks: true, set: {training.packing: true}}
  - {when: {neat_packing: true}, set: {training.packing: true}}
  # It loads 16 bits, and widens what it trains.
  - {set: {training.weights: bf16}}
  - {when: {fp16: true}, peeks: true, set: {training.weights: fp16}}
  - {when: {pure_bf16 use_badam: off}, if: {training.finetune: full}, set: {training.weights: fp32}}
  - {when: {pure_bf16: true}, set: {training.precision: bf16}}
closing:
  - {when: {fp8: true}, set: {training.precision: fp8}}
harmless: >-
  task plot_loss pref_* quantization_method double_quantization image_* video_* freeze_vision_tower
  freeze_multi_modal_projector loraplus_* pissa_* val_size *_alpha ray_* use_reentrant_gc
