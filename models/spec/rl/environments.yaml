# Environments known by name. environment.c says what each key means. Times on cores are for one core of an
# EPYC 7742, and are divided by cluster.host.core_speed.
#
# The EnvPool benchmark is sail-sg/envpool at commit 9cbcd26, benchmark/README.md. `variation` and
# `dispatch_time` are estimates from how its synchronous rates fall behind its asynchronous ones as workers are
# added. Other MuJoCo robots and all resets are in the ratios of median times taken over 3,000 random steps with
# Gymnasium 1.4 on one EPYC core. Episodes of 1,000 steps are MuJoCo's time limit, and about a game of Pong.
on_cores: # for an environment without a base
  variation: 0.15
  dispatch_time: 2 us
environments:
  atari:
    description: Atari in EnvPool; a step is four frames
    source: >-
      The EnvPool benchmark (sail-sg/envpool), on an EPYC 7742. The game is Pong. Variation, resets and
      dispatch are estimates.
    step_time: 518 us
    variation: 0.15
    reset_time: 5.8 ms
    episode_steps: 1000
    dispatch_time: 2 us
    observation: [4, 84, 84]
    observation_type: uint8
    actions: 18
  atari-python:
    description: Atari in Gymnasium, a subprocess each
    source: >-
      The EnvPool benchmark (sail-sg/envpool), on an EPYC 7742. Its subprocess step grows by 87 us with each
      environment. Variation and resets are estimates.
    step_time: 899 us
    variation: 0.15
    reset_time: 10 ms
    episode_steps: 1000
    dispatch_time: 87 us
    observation: [4, 84, 84]
    observation_type: uint8
    actions: 18
  mujoco-ant:
    description: MuJoCo Ant in EnvPool
    source: >-
      The EnvPool benchmark (sail-sg/envpool), on an EPYC 7742. Shapes: Farama-Foundation/Gymnasium, version 5
      of the task. Variation, resets and dispatch are estimates.
    step_time: 312 us
    variation: 0.15
    reset_time: 190 us
    episode_steps: 1000
    dispatch_time: 1 us
    observation: [105]
    observation_type: fp64
    actions: 8
  mujoco-ant-python:
    description: MuJoCo Ant in Gymnasium, a subprocess each
    source: >-
      The EnvPool benchmark (sail-sg/envpool), on an EPYC 7742. Shapes: Farama-Foundation/Gymnasium, version 5
      of the task. Its subprocess step grows by 29 us with each environment. Variation and resets are
      estimates.
    step_time: 454 us
    variation: 0.15
    reset_time: 270 us
    episode_steps: 1000
    dispatch_time: 29 us
    observation: [105]
    observation_type: fp64
    actions: 8
  mujoco-halfcheetah:
    description: MuJoCo HalfCheetah in EnvPool
    source: >-
      An estimate: 0.17 of mujoco-ant's time, as in Gymnasium under random actions. Shapes: Farama-
      Foundation/Gymnasium, version 5 of the task.
    step_time: 52 us
    variation: 0.15
    reset_time: 190 us
    episode_steps: 1000
    dispatch_time: 1 us
    observation: [17]
    observation_type: fp64
    actions: 6
  mujoco-hopper:
    description: MuJoCo Hopper in EnvPool
    source: >-
      An estimate: 0.49 of mujoco-ant's time, as in Gymnasium under random actions. Shapes: Farama-
      Foundation/Gymnasium, version 5 of the task.
    step_time: 152 us
    variation: 0.15
    reset_time: 160 us
    episode_steps: 1000
    dispatch_time: 1 us
    observation: [11]
    observation_type: fp64
    actions: 3
  mujoco-walker2d:
    description: MuJoCo Walker2d in EnvPool
    source: >-
      An estimate: 0.47 of mujoco-ant's time, as in Gymnasium under random actions. Shapes: Farama-
      Foundation/Gymnasium, version 5 of the task.
    step_time: 146 us
    variation: 0.15
    reset_time: 145 us
    episode_steps: 1000
    dispatch_time: 1 us
    observation: [17]
    observation_type: fp64
    actions: 6
  mujoco-humanoid:
    description: MuJoCo Humanoid in EnvPool
    source: >-
      An estimate: 0.95 of mujoco-ant's time, as in Gymnasium under random actions. Shapes: Farama-
      Foundation/Gymnasium, version 5 of the task.
    step_time: 297 us
    variation: 0.15
    reset_time: 170 us
    episode_steps: 1000
    dispatch_time: 1 us
    observation: [348]
    observation_type: fp64
    actions: 17
  vizdoom:
    description: VizDoom; a step is four frames
    source: >-
      Petrenko et al. 2020 (arXiv 2006.11751), table 1, with 36 Xeon cores busy. The actions, variation and
      dispatch are estimates.
    step_time: 450 us
    variation: 0.15
    dispatch_time: 2 us
    observation: [3, 72, 128]
    observation_type: uint8
    actions: 12
  dmlab:
    description: DeepMind Lab; a step is four frames
    source: >-
      Petrenko et al. 2020 (arXiv 2006.11751), table 1, with 36 Xeon cores busy. The actions, variation and
      dispatch are estimates.
    step_time: 2.9 ms
    variation: 0.15
    dispatch_time: 2 us
    observation: [3, 72, 96]
    observation_type: uint8
    actions: 9
  isaac-cartpole:
    description: Isaac Lab cart-pole
    source: >-
      Isaac Lab's performance benchmarks (isaac-sim/IsaacLab, August 2024), on an RTX 4090 without a policy.
      Memory is an estimate: the 3.3 GB published, less the rollout and the runtime.
    device: gpu
    step_time: 3.724 ms
    batch: 4096
    memory: 2.2 GB
    observation: [4]
    observation_type: fp32
    actions: 1
  isaac-cartpole-camera:
    description: Isaac Lab cart-pole, seen through a camera
    source: >-
      Isaac Lab's performance benchmarks (isaac-sim/IsaacLab, August 2024), on an RTX 4090 without a policy.
      Memory is an estimate: the 16.7 GB published, less the rollout and the runtime.
    device: gpu
    step_time: 20.48 ms
    batch: 1024
    memory: 10.6 GB
    observation: [3, 80, 80]
    observation_type: fp32
    actions: 1
  isaac-shadow-hand:
    description: Isaac Lab Shadow Hand, turning a cube
    source: >-
      Isaac Lab's performance benchmarks (isaac-sim/IsaacLab, August 2024), on an RTX 4090 without a policy.
      Memory is an estimate: the 6.4 GB published, less the rollout and the runtime.
    device: gpu
    step_time: 40.96 ms
    batch: 8192
    memory: 5.2 GB
    observation: [157]
    observation_type: fp32
    actions: 20
