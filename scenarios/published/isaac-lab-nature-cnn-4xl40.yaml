# Published as 90000 FPS. Not stated there, so assumed: envs, policy, rollout_steps, minibatches, epochs.
name: nature-cnn on 4× L40, tf32
cluster: 4xl40
model: nature-cnn
training: {precision: tf32}
software: {stack: pytorch}
rl:
  mode: sync
  envs: 4096
  rollout_steps: 64
  minibatches: 32
  epochs: 4
  env: {device: gpu, step_time: 31.508 ms, observation: [3, 80, 80], observation_type: fp32, actions: 1}
measured:
  step_time: 2.91271 s
  source: The Isaac Lab developers, performance benchmarks, 2024, github.com/isaac-sim/IsaacLab at 52422b6
