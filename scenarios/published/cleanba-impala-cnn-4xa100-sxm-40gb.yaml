# Published as 58.4344 min for 50M steps. Not stated there, so assumed: gpu, frame_skip, env.step_time,
# actions, precision.
name: impala-cnn on 4× A100 SXM 40GB, tf32
cluster: {gpu: a100-sxm-40gb, nodes: 1, gpus_per_node: 4, interconnect: nvswitch, host: {cpu_cores: 50}}
model: impala-cnn
training: {precision: tf32}
software: {stack: xla, compile: true}
rl:
  mode: async
  envs: 120
  rollout_steps: 128
  minibatches: 4
  epochs: 4
  env: {device: cpu, step_time: 520 us, observation: [4, 84, 84], observation_type: uint8, actions: 18}
measured:
  step_time: 1.07706 s
  source: The Cleanba authors, run times, 2023, github.com/vwxyzjn/cleanba at d1f8979
