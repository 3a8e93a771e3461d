# What each device achieves of its datasheet figures. docs/mechanisms.md explains the constants.
#
# A profile inherits from one above it. The first word of a comment says where a number comes from:
#   fitted   `rigsim-fit devices` rewrites it from kernel timings
#   peak     `rigsim-fit devices` rewrites it from the best published rate of a product
#   prior    an estimate, since no measurement determines it
#   time     `rigsim-fit runs` rewrites it from step times; an estimate and its likely factor of error follow

defaults:
  source: Typical of recent NVIDIA GPUs. Power curve from Zeus traces and GeForce measurements.
  sustained_clock: 0.95 # prior
  clock_headroom: 0.15 # prior
  speed_spread: 0.01189 # time: 0.01 x1.3
  kernel_floor: 2 us # prior
  memory: 0.86 # prior
  narrow_clock: 1 # prior
  eager_unit_bandwidth: 31.93 GB/s # time: 30 GB/s x1.3
  knee: 2.5 # prior
  matmul_fp32: 0.85 # prior
  matmul_tf32: 0.8 # prior
  matmul_16bit: 0.85 # prior
  matmul_fp8: 0.75 # prior
  matmul_fp4: 0.65 # prior
  setup_depth: 80 # prior
  fp32_setup_depth: 12 # prior
  small_tile_cost: 0.2 # prior
  wave_rounding: 0.7 # prior
  smallest_tile: 32
  misaligned_rate: 0.6 # prior
  odd_rate: 0.38 # prior
  attention_generation: 2
  flash1_forward: 0.36 # prior
  flash1_backward: 0.32 # prior
  flash1_setup_keys: 200 # prior
  flash1_softmax_share: 0.1 # prior
  flash1_dropout_cost: 0.15 # prior
  flash2_forward: 0.65 # prior
  flash2_backward: 0.6 # prior
  flash2_setup_keys: 150 # prior
  flash2_softmax_share: 0.12 # prior
  flash2_dropout_cost: 0.15 # prior
  flash3_forward: 0.68 # prior
  flash3_backward: 0.58 # prior
  flash3_setup_keys: 300 # prior
  flash3_softmax_share: 0.3 # prior
  flash3_dropout_cost: 0.5 # prior
  attention_tail: 0.5 # prior
  fp8_attention_forward: 1.3 # prior
  fp8_attention_backward: 1 # prior
  power_half_rate: 0.46
  power_steepness: 1.95
  power_memory_share: 0.2

v100:
  inherits: defaults
  source: DeepBench and NeuSight products; Zeus power traces. Attention is the memory-efficient kernel.
  sustained_clock: 0.8155 # time: 0.95 x1.1
  kernel_floor: 3 us # prior
  memory: 0.8894 # fitted
  knee: 3.267 # fitted
  matmul_fp32: 0.8591 # fitted
  matmul_16bit: 0.8778 # fitted
  setup_depth: 94.22 # fitted
  small_tile_cost: 0.1038 # fitted
  wave_rounding: 0.4343 # fitted
  misaligned_rate: 0.55 # prior
  odd_rate: 0.35 # prior
  attention_generation: 1
  flash1_forward: 0.27 # prior
  flash1_backward: 0.17 # prior
  power_half_rate: 0.44
  power_steepness: 1.7

v100-pcie:
  inherits: v100
  source: NeuSight's fp32 products and bandwidth; tensor cores as on the V100 SXM.
  memory: 0.9218 # fitted
  matmul_fp32: 0.9877 # fitted

t4:
  inherits: v100
  source: NeuSight bandwidth; best published products of 42 TFLOP/s in fp16 and 4.3 in fp32.
  memory: 0.763 # fitted
  matmul_fp32: 0.5 # prior
  matmul_16bit: 0.48 # prior
  flash1_forward: 0.22 # prior
  flash1_backward: 0.16 # prior

rtx-2080-ti:
  inherits: v100
  source: Best published product of 59 TFLOP/s in fp16; shapes as on the V100.
  sustained_clock: 0.95 # prior
  clock_headroom: 0 # prior: tensor cores at half rate stay within the power limit
  matmul_16bit: 1 # prior
  setup_depth: 40 # prior
  flash1_forward: 0.45 # prior
  flash1_backward: 0.32 # prior

a100:
  inherits: defaults
  source: NVIDIA AIConfigurator, Azure benchmarking guide, LLMCompass and NeuSight.
  sustained_clock: 0.9896 # time: 0.95 x1.03
  clock_headroom: 0.2167 # time: 0.15 x1.6
  kernel_floor: 2.929 us # fitted
  memory: 0.8432 # fitted
  knee: 3.135 # fitted
  matmul_fp32: 0.9319 # fitted
  matmul_tf32: 0.78 # prior
  matmul_16bit: 0.8198 # fitted
  setup_depth: 159.5 # fitted
  fp32_setup_depth: 6.396 # fitted
  small_tile_cost: 0.9038 # fitted
  wave_rounding: 0.8365 # fitted
  misaligned_rate: 0.5486 # time: 0.6 x1.2
  odd_rate: 0.38 # prior
  flash1_forward: 0.3542 # time: 0.36 x1.08
  flash1_backward: 0.3107 # time: 0.32 x1.08
  flash2_forward: 0.6507 # fitted
  flash2_backward: 0.6191 # time: 0.6 x1.08
  flash2_setup_keys: 127.9 # fitted
  attention_tail: 0.7802 # fitted

a100-pcie:
  inherits: a100
  source: Best products in ml-engineering and mag-/gpu_benchmark; shapes as on the A100 SXM.
  matmul_16bit: 0.7026 # peak
  matmul_tf32: 0.68 # prior
  flash2_forward: 0.58 # prior
  flash2_backward: 0.53 # prior

a40:
  inherits: defaults
  source: Vidur's profiles of MLP layers; Zeus power traces.
  memory: 0.774 # fitted
  knee: 2.988 # fitted
  matmul_fp32: 0.62 # prior
  matmul_tf32: 0.76 # prior
  matmul_16bit: 0.8153 # fitted
  setup_depth: 113.4 # fitted
  small_tile_cost: 0.09376 # fitted
  wave_rounding: 0.6061 # fitted
  misaligned_rate: 0.7 # prior
  odd_rate: 0.5 # prior
  flash1_forward: 0.4 # prior
  flash1_backward: 0.32 # prior
  flash2_forward: 0.68 # prior
  flash2_backward: 0.58 # prior
  flash2_setup_keys: 100 # prior
  power_half_rate: 0.47
  power_steepness: 2.25

a10:
  inherits: a40
  source: An estimate for the A40's die at half its power. No kernel timings.
  matmul_16bit: 0.58 # prior
  matmul_fp32: 0.48 # prior
  matmul_tf32: 0.55 # prior
  flash1_forward: 0.32 # prior
  flash1_backward: 0.26 # prior
  flash2_forward: 0.52 # prior
  flash2_backward: 0.45 # prior

rtx-3090:
  inherits: a40
  source: Best product in mag-/gpu_benchmark; shapes as on the A40, which has the same die.
  sustained_clock: 0.9934 # time: 1 x1.1
  clock_headroom: 0 # prior: tensor cores at half rate stay within the power limit
  memory: 0.89 # prior
  matmul_fp32: 0.68 # prior
  matmul_tf32: 0.98 # prior
  matmul_16bit: 1.001 # peak
  setup_depth: 30 # prior: tensor cores at half rate
  small_tile_cost: 0.08 # prior
  misaligned_rate: 0.85 # prior
  odd_rate: 0.7 # prior
  flash1_forward: 0.6 # prior
  flash1_backward: 0.5 # prior
  flash2_forward: 0.92 # prior
  flash2_backward: 0.84 # prior
  flash2_setup_keys: 60 # prior
  flash2_softmax_share: 0.05 # prior
  flash2_dropout_cost: 0.08 # prior
  power_half_rate: 0.46
  power_steepness: 1.95

a10g:
  inherits: rtx-3090
  source: Best product in mag-/gpu_benchmark; shapes as on the RTX 3090, which has the same die.
  matmul_16bit: 0.9076 # peak
  memory: 0.8 # prior
  matmul_tf32: 0.88 # prior
  flash2_forward: 0.85 # prior
  flash2_backward: 0.76 # prior

l40s:
  inherits: defaults
  source: NVIDIA AIConfigurator.
  sustained_clock: 1.032 # time: 0.95 x1.1
  kernel_floor: 1.972 us # fitted
  memory: 0.862 # fitted
  knee: 4.515 # fitted
  matmul_fp32: 0.5 # prior
  matmul_tf32: 0.52 # prior
  matmul_16bit: 0.5298 # fitted
  matmul_fp8: 0.4861 # fitted
  setup_depth: 136.7 # fitted
  small_tile_cost: 0.1466 # fitted
  wave_rounding: 0.3926 # fitted
  misaligned_rate: 0.7 # prior
  odd_rate: 0.5 # prior
  flash1_forward: 0.3 # prior
  flash1_backward: 0.25 # prior
  flash2_forward: 0.5223 # fitted
  flash2_backward: 0.42 # prior
  flash2_setup_keys: 179.4 # fitted
  flash2_softmax_share: 0.1282 # fitted
  attention_tail: 0.3446 # fitted

rtx-6000-ada:
  inherits: l40s
  source: The L40S's die on 50 W less; shapes as on the L40S.
  sustained_clock: 0.6712 # time: 0.85 x1.15

rtx-4090:
  inherits: l40s
  source: Best product in mag-/gpu_benchmark; shapes as on the L40S, which has the same die.
  sustained_clock: 1.014 # time: 1 x1.1
  clock_headroom: 0 # prior: tensor cores at half rate stay within the power limit
  memory: 0.91 # prior
  matmul_fp32: 0.66 # prior
  matmul_tf32: 0.98 # prior
  matmul_16bit: 0.9865 # peak
  matmul_fp8: 0.9681 # time: 0.95 x1.2
  setup_depth: 30 # prior: tensor cores at half rate
  small_tile_cost: 0.08 # prior
  wave_rounding: 0.8 # prior
  misaligned_rate: 0.85 # prior
  odd_rate: 0.7 # prior
  flash1_forward: 0.62 # prior
  flash1_backward: 0.52 # prior
  flash2_forward: 0.97 # prior
  flash2_backward: 0.86 # prior
  flash2_setup_keys: 60 # prior
  flash2_softmax_share: 0.05 # prior
  flash2_dropout_cost: 0.08 # prior

l40:
  inherits: rtx-4090
  source: Best product in mag-/gpu_benchmark; shapes as on the RTX 4090, which has the same die.
  matmul_16bit: 0.8576 # peak
  memory: 0.86 # prior
  matmul_fp32: 0.48 # prior
  matmul_tf32: 0.82 # prior
  matmul_fp8: 0.8 # prior
  flash1_forward: 0.52 # prior
  flash1_backward: 0.44 # prior
  flash2_forward: 0.8 # prior
  flash2_backward: 0.7 # prior

rtx-pro-6000:
  inherits: l40s
  source: Best published product of 418 TFLOP/s in bf16; shapes as on the L40S.
  sustained_clock: 1.069 # time: 0.95 x1.1
  matmul_fp32: 0.62 # prior
  matmul_tf32: 0.7 # prior
  matmul_16bit: 0.74 # prior
  matmul_fp8: 0.7068 # time: 0.68 x1.2
  flash1_forward: 0.38 # prior
  flash1_backward: 0.32 # prior
  flash2_forward: 0.66 # prior
  flash2_backward: 0.56 # prior

rtx-pro-6000-max-q:
  inherits: rtx-pro-6000
  source: An estimate for the RTX PRO 6000 at half its power. No kernel timings.
  sustained_clock: 0.85 # prior

gb10:
  inherits: rtx-pro-6000
  source: Users' best products of 85 TFLOP/s in bf16 and 152 to 246 in fp8; shapes as on the L40S.
  sustained_clock: 0.95 # prior
  memory: 0.85 # prior
  matmul_16bit: 0.7 # prior
  matmul_fp8: 0.7 # prior

h100:
  inherits: defaults
  source: NVIDIA AIConfigurator and cuDNN, Azure benchmarking guide and NeuSight; MLPerf power caps.
  sustained_clock: 0.9723 # time: 0.95 x1.03
  clock_headroom: 0.1583 # time: 0.15 x1.6
  kernel_floor: 2.816 us # fitted
  memory: 0.8777 # fitted
  knee: 2.53 # fitted
  matmul_fp32: 0.766 # fitted
  matmul_tf32: 0.68 # prior
  matmul_16bit: 0.681 # fitted
  matmul_fp8: 0.7011 # fitted
  setup_depth: 142.5 # fitted
  fp32_setup_depth: 21.17 # fitted
  small_tile_cost: 0.0525 # fitted
  wave_rounding: 0.6896 # fitted
  misaligned_rate: 0.36 # prior: falls back to the kernels of earlier generations
  odd_rate: 0.2 # prior
  attention_generation: 3
  flash1_forward: 0.2107 # time: 0.22 x1.08
  flash1_backward: 0.1828 # time: 0.2 x1.08
  flash2_forward: 0.3526 # time: 0.37 x1.08
  flash2_backward: 0.3114 # time: 0.34 x1.08
  flash3_forward: 0.7021 # fitted
  flash3_backward: 0.6188 # fitted
  flash3_setup_keys: 374.1 # fitted
  flash3_softmax_share: 0.356 # fitted
  attention_tail: 0.3728 # fitted
  fp8_attention_forward: 1.576 # fitted
  fp8_attention_backward: 1.018 # fitted
  power_half_rate: 0.3
  power_steepness: 0.7

h100-pcie:
  inherits: h100
  source: Best product in mag-/gpu_benchmark; shapes as on the H100 SXM, which has twice the power.
  memory: 0.9 # prior
  matmul_fp32: 0.68 # prior
  matmul_tf32: 0.48 # prior
  matmul_16bit: 0.4846 # peak
  matmul_fp8: 0.5 # prior
  flash1_forward: 0.2 # prior
  flash1_backward: 0.18 # prior
  flash2_forward: 0.33 # prior
  flash2_backward: 0.3 # prior
  flash3_forward: 0.5 # prior
  flash3_backward: 0.44 # prior
  power_half_rate: 0.46
  power_steepness: 1.4

h20:
  inherits: h100
  source: Best published products of 142 TFLOP/s in bf16, 72 in tf32 and 32 in fp32; shapes as on the H100.
  sustained_clock: 1 # prior
  clock_headroom: 0 # prior: so few tensor cores stay within the power limit
  matmul_fp32: 0.72 # prior
  matmul_tf32: 0.95 # prior
  matmul_16bit: 0.95 # prior
  matmul_fp8: 0.93 # prior
  setup_depth: 36 # prior: the H100's time, at a quarter of its rate for each unit
  misaligned_rate: 0.6 # prior
  odd_rate: 0.5 # prior
  flash1_forward: 0.45 # prior
  flash1_backward: 0.4 # prior
  flash2_forward: 0.6 # prior: Ampere's instructions reach under two thirds of Hopper's rate
  flash2_backward: 0.55 # prior
  flash2_setup_keys: 60 # prior
  flash2_softmax_share: 0.05 # prior
  flash3_forward: 0.92 # prior
  flash3_backward: 0.85 # prior
  flash3_setup_keys: 100 # prior
  flash3_softmax_share: 0.1 # prior

b200:
  inherits: h100
  source: NVIDIA AIConfigurator and cuDNN.
  sustained_clock: 0.8401 # time: 0.95 x1.03
  narrow_clock: 1.296 # time: 1.1 x1.1
  clock_headroom: 0.1403 # time: 0.15 x1.6
  kernel_floor: 2.115 us # fitted
  memory: 0.8515 # fitted
  knee: 2.076 # fitted
  matmul_tf32: 0.58 # prior
  matmul_16bit: 0.6047 # fitted
  matmul_fp8: 0.578 # fitted
  matmul_fp4: 0.5045 # time: 0.55 x1.12
  setup_depth: 54.15 # fitted
  small_tile_cost: 0.1131 # fitted
  wave_rounding: 0.449 # fitted
  misaligned_rate: 0.22 # prior
  odd_rate: 0.12 # prior
  flash1_forward: 0.12 # prior
  flash1_backward: 0.1 # prior
  flash2_forward: 0.1967 # fitted
  flash2_backward: 0.1541 # fitted
  flash3_forward: 0.6122 # fitted
  flash3_backward: 0.484 # fitted
  flash3_setup_keys: 339 # fitted
  flash3_softmax_share: 0.6772 # fitted
  attention_tail: 1.202 # fitted

mi300x:
  inherits: defaults
  source: Best products in ml-engineering and mag-/gpu_benchmark. No timings by shape.
  sustained_clock: 1.085 # time: 1 x1.06
  kernel_floor: 3 us # prior
  memory: 0.75 # prior
  matmul_fp32: 0.62 # prior
  matmul_tf32: 0.41 # prior
  matmul_16bit: 0.4085 # peak
  matmul_fp8: 0.39 # prior
  wave_rounding: 0.5 # prior
  misaligned_rate: 0.8 # prior
  odd_rate: 0.65 # prior
  flash1_forward: 0.17 # prior
  flash1_backward: 0.12 # prior
  flash2_forward: 0.32 # prior
  flash2_backward: 0.24 # prior
  power_half_rate: 0.3 # as the H100
  power_steepness: 0.7

mi325x:
  inherits: mi300x
  source: Best product in ml-engineering. The MI300X with a third more power.
  matmul_16bit: 0.4403 # peak
  matmul_fp8: 0.42 # prior
  flash2_forward: 0.35 # prior
  flash2_backward: 0.26 # prior

mi355x:
  inherits: mi300x
  source: Best product in ml-engineering. No timings by shape.
  sustained_clock: 1 # prior
  matmul_16bit: 0.4591 # peak
  matmul_fp8: 0.47 # prior
  matmul_fp4: 0.42 # prior
  flash2_forward: 0.35 # prior
  flash2_backward: 0.26 # prior

gaudi2:
  inherits: defaults
  source: Best published product of 419 TFLOP/s in bf16. No timings by shape.
  eager_unit_bandwidth: 100 TB/s # prior: its units are not SMs
  sustained_clock: 0.9711 # time: 0.95 x1.1
  kernel_floor: 3 us # prior
  memory: 0.82 # prior
  matmul_16bit: 0.92 # prior
  matmul_fp8: 0.88 # prior
  setup_depth: 40 # prior
  wave_rounding: 0.3 # prior
  smallest_tile: 128
  misaligned_rate: 0.9 # prior
  odd_rate: 0.85 # prior
  flash1_forward: 0.3 # prior
  flash1_backward: 0.3 # prior
  flash2_forward: 0.42 # prior
  flash2_backward: 0.45 # prior
  flash2_softmax_share: 0.6 # prior: the vector cores limit it

tpu-v6e:
  inherits: defaults
  source: Estimates for a systolic array of 256 by 256. No kernel timings.
  eager_unit_bandwidth: 100 TB/s # prior: its units are not SMs
  sustained_clock: 0.9715 # time: 0.95 x1.1
  kernel_floor: 1 us # prior
  memory: 0.82 # prior
  knee: 4 # prior
  matmul_16bit: 0.75 # prior
  setup_depth: 64 # prior
  smallest_tile: 256
  misaligned_rate: 1 # prior: the compiler pads
  odd_rate: 1 # prior
  flash1_forward: 0.18 # prior
  flash1_backward: 0.18 # prior
  flash2_forward: 0.3 # prior
  flash2_backward: 0.3 # prior
  flash2_softmax_share: 0.7 # prior: small heads leave the array part empty

apple:
  inherits: v100
  source: Best published products of 65 to 80% of the rating; shapes as on the V100. No timings by shape.
  sustained_clock: 0.845 # prior
  eager_unit_bandwidth: 100 TB/s # prior: its units are not SMs

cpu:
  inherits: defaults
  source: Estimates from best published products on server processors. No timings by shape.
  eager_unit_bandwidth: 100 TB/s # prior: its units are not SMs
  sustained_clock: 1 # prior
  clock_headroom: 0 # prior
  kernel_floor: 5 us # prior
  memory: 0.7 # prior
  knee: 1.5 # prior
  matmul_fp32: 0.72 # prior
  matmul_16bit: 0.45 # prior
  wave_rounding: 0.3 # prior
  smallest_tile: 16
  misaligned_rate: 0.95 # prior
  odd_rate: 0.85 # prior
  flash1_forward: 0.2 # prior
  flash1_backward: 0.18 # prior
  flash2_forward: 0.25 # prior
  flash2_backward: 0.22 # prior
