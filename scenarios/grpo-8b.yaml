# Where does a step of GRPO go, when the same eight GPUs generate and learn?
# rigsim run scenarios/grpo-8b.yaml
name: GRPO of Qwen3 8B on 8 H100s
model: qwen3-8b
cluster: 8xh100
rl:
  algorithm: grpo
  prompts: 64
  samples_per_prompt: 8
  minibatches: 2
  tokens_per_pass: 8192
  parked: [optimizer, reference]
inference:
  prompt_tokens: 200
  output_tokens: {mean: 1500, deviation: 1200, max: 7992}
training: {recompute: full, steps: 500}
parallel: {data: 8, zero: 3}
