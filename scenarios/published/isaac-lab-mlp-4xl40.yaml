# Published as 950000 FPS. Not stated there, so assumed: envs, policy, rollout_steps, minibatches, epochs.
name: mlp on 4× L40, tf32
cluster: 4xl40
model: {type: mlp, hidden: [32, 32]}
training: {precision: tf32}
software: {stack: pytorch}
rl:
  mode: sync
  envs: 16384
  rollout_steps: 32
  minibatches: 8
  epochs: 8
  env: {device: gpu, step_time: 6.068 ms, observation: [4], observation_type: fp32, actions: 1}
measured:
  step_time: 0.551882 s
  source: The Isaac Lab developers, performance benchmarks, 2024, github.com/isaac-sim/IsaacLab at 52422b6
