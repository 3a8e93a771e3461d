# Published as 170000 FPS. Not stated there, so assumed: policy, rollout_steps, minibatches, epochs.
name: mlp on 1× RTX 4090, tf32
cluster: 1xrtx-4090
model: {type: mlp, hidden: [512, 512, 256, 128]}
training: {precision: tf32}
software: {stack: pytorch}
rl:
  mode: sync
  envs: 8192
  rollout_steps: 16
  minibatches: 4
  epochs: 5
  env: {device: gpu, step_time: 40.960 ms, observation: [157], observation_type: fp32, actions: 20}
measured:
  step_time: 0.771012 s
  source: The Isaac Lab developers, performance benchmarks, 2024, github.com/isaac-sim/IsaacLab at 52422b6
