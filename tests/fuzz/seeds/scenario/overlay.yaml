training: {finetune: qlora, lora_rank: 8, optimizer: adam-8bit}
