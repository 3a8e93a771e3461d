# How many chat requests a second can each machine answer promptly with a 70B model, and at what cost?
# rigsim compare scenarios/70b-service.yaml
name: A chat service with Llama 3.3 70B
model: llama-3.3-70b
clusters: [4xh100, 2xh200, 8xa100]
inference:
  weights: fp8
  prompt_tokens: {mean: 1500, deviation: 1000, max: 8000}
  shared_prompt_tokens: 300
  output_tokens: {mean: 300, deviation: 200, max: 2000}
  targets: {time_to_first_token: 1 s, time_per_output_token: 50 ms}
