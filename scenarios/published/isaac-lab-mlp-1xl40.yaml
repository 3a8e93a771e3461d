# Published as 260000 FPS. Not stated there, so assumed: policy, rollout_steps, minibatches, epochs.
name: mlp on 1× L40, tf32
cluster: 1xl40
model: {type: mlp, hidden: [32, 32]}
training: {precision: tf32}
software: {stack: pytorch}
rl:
  mode: sync
  envs: 4096
  rollout_steps: 32
  minibatches: 8
  epochs: 8
  env: {device: gpu, step_time: 6.606 ms, observation: [4], observation_type: fp32, actions: 1}
measured:
  step_time: 0.504123 s
  source: The Isaac Lab developers, performance benchmarks, 2024, github.com/isaac-sim/IsaacLab at 52422b6
