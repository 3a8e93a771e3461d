# Published as 510000 FPS. Not stated there, so assumed: policy, rollout_steps, minibatches, epochs.
name: mlp on 1× RTX 4090, tf32
cluster: 1xrtx-4090
model: {type: mlp, hidden: [32, 32]}
training: {precision: tf32}
software: {stack: pytorch}
rl:
  mode: sync
  envs: 4096
  rollout_steps: 32
  minibatches: 8
  epochs: 8
  env: {device: gpu, step_time: 3.724 ms, observation: [4], observation_type: fp32, actions: 1}
measured:
  step_time: 0.257004 s
  source: The Isaac Lab developers, performance benchmarks, 2024, github.com/isaac-sim/IsaacLab at 52422b6
