cluster: 4xa100
model: {type: mlp, hidden: [64, 64], separate_critic: true}
rl:
  mode: async
  env: {base: mujoco-ant, step_time: 1 ms, observation: [3, 8, 8]}
  envs: 16
  rollout_steps: 4
  actor_gpus: 1
  queue: 2
  groups: 2
  cpu_nodes: 2
  tuning: {act_time: 1 ms}
