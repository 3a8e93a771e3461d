# Published as 21000 FPS. Not stated there, so assumed: policy, rollout_steps, minibatches, epochs.
name: nature-cnn on 1× L40, tf32
cluster: 1xl40
model: nature-cnn
training: {precision: tf32}
software: {stack: pytorch}
rl:
  mode: sync
  envs: 1024
  rollout_steps: 64
  minibatches: 32
  epochs: 4
  env: {device: gpu, step_time: 34.133 ms, observation: [3, 80, 80], observation_type: fp32, actions: 1}
measured:
  step_time: 3.12076 s
  source: The Isaac Lab developers, performance benchmarks, 2024, github.com/isaac-sim/IsaacLab at 52422b6
