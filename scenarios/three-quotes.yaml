# Three offers in euros, for a team that fine-tunes most of the time and trains image models in between.
# The prices are examples: put in your own.
#   rigsim compare scenarios/three-quotes.yaml
economics: {currency: EUR, exchange_rate: 0.9, electricity_price: 0.25, lifetime: 4 years}
clusters:
  - {name: Offer A, gpu: a100, gpus: 8, economics: {price: 118k}}
  - {name: Offer B, gpu: h100, gpus: 4, economics: {price: 139k}}
  - {name: Offer C, gpu: l40s, gpus: 8, economics: {price: 82k}}
workloads:
  - {name: fine-tuning, share: 70%, model: llama-3.1-8b, training: {finetune: lora, seq_len: 2048, global_batch: 64}}
  - {name: images, share: 30%, model: resnet-50, training: {global_batch: 1024}}
