# How fast does a 4-bit 8B model answer one person on a desktop card, and with how long a context?
# rigsim run scenarios/8b-4bit-on-a-desktop.yaml
name: Llama 3.1 8B in 4 bits on one RTX 4090
model: llama-3.1-8b
cluster: 1x4090
inference: {engine: llama.cpp, weights: q4_k_m, prompt_tokens: 2000, output_tokens: 500, batch: 1}
