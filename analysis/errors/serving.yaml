# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,
# with each run's source left out of the fit. A speed-up is between two clusters.
runs: 255
sources: 10
most_gpus: 8
error: 28.4%
same_gpu_speed_up_error: 16.6%
other_gpu_speed_up_error: 31.1%
groups:
  cluster.gpu a10: {runs: 3, sources: 1, error: 11.1%}
  cluster.gpu a100-pcie-80gb: {runs: 5, sources: 1, error: 28.6%}
  cluster.gpu a100-sxm-40gb: {runs: 32, sources: 2, error: 27.4%}
  cluster.gpu a100-sxm-80gb: {runs: 17, sources: 3, error: 22.8%}
  cluster.gpu a40: {runs: 3, sources: 1, error: 31.3%}
  cluster.gpu b200: {runs: 51, sources: 2, error: 32.5%}
  cluster.gpu h100-pcie: {runs: 4, sources: 1, error: 31.6%}
  cluster.gpu h100-sxm: {runs: 53, sources: 3, error: 20.0%}
  cluster.gpu h200-sxm: {runs: 12, sources: 1, error: 10.1%}
  cluster.gpu l4: {runs: 1, sources: 1, error: 4.2%}
  cluster.gpu l40s: {runs: 8, sources: 2, error: 46.4%}
  cluster.gpu m2-ultra: {runs: 17, sources: 2, error: 15.3%}
  cluster.gpu m3-max: {runs: 2, sources: 1, error: 10.3%}
  cluster.gpu mi300x: {runs: 16, sources: 1, error: 21.9%}
  cluster.gpu rtx-3090: {runs: 5, sources: 1, error: 32.8%}
  cluster.gpu rtx-4080: {runs: 4, sources: 1, error: 21.1%}
  cluster.gpu rtx-4090: {runs: 5, sources: 1, error: 39.5%}
  cluster.gpu rtx-6000-ada: {runs: 6, sources: 1, error: 49.2%}
  cluster.gpu rtx-a6000: {runs: 5, sources: 1, error: 49.4%}
  cluster.gpu t4: {runs: 3, sources: 1, error: 18.9%}
  cluster.gpu v100-sxm-16gb: {runs: 3, sources: 1, error: 32.2%}
  inference.engine llama.cpp: {runs: 61, sources: 2, error: 31.6%}
  inference.engine tei: {runs: 1, sources: 1, error: 4.2%}
  inference.engine tensorrt-llm: {runs: 92, sources: 3, error: 27.5%}
  inference.engine transformers: {runs: 9, sources: 1, error: 32.2%}
  inference.engine vllm: {runs: 92, sources: 4, error: 26.7%}
traits:
  - cluster.interconnect nvlink-mesh
  - cluster.interconnect nvlink-mesh with parallel.tensor
  - cluster.interconnect nvswitch
  - cluster.interconnect nvswitch with parallel.tensor
  - cluster.interconnect pcie
  - cluster.interconnect xgmi
  - cluster.interconnect xgmi with parallel.tensor
  - inference.engine llama.cpp
  - inference.engine llama.cpp with inference.weights fp16
  - inference.engine llama.cpp with inference.weights q4_k_m
  - inference.engine llama.cpp with inference.weights q8_0
  - inference.engine llama.cpp with model.experts
  - inference.engine tei
  - inference.engine tei with inference.weights fp16
  - inference.engine tensorrt-llm
  - inference.engine tensorrt-llm with inference.weights fp16
  - inference.engine tensorrt-llm with inference.weights fp4
  - inference.engine tensorrt-llm with inference.weights fp8
  - inference.engine transformers
  - inference.engine transformers with inference.weights fp16
  - inference.engine vllm
  - inference.engine vllm with inference.weights bf16
  - inference.engine vllm with inference.weights fp16
  - inference.engine vllm with inference.weights fp4
  - inference.engine vllm with inference.weights fp8
  - inference.engine vllm with inference.weights int4
  - inference.engine vllm with inference.weights int8
  - inference.task embed
  - inference.task generate
  - inference.weights bf16
  - inference.weights fp16
  - inference.weights fp4
  - inference.weights fp8
  - inference.weights int4
  - inference.weights int8
  - inference.weights q4_k_m
  - inference.weights q8_0
  - model.causal false
  - model.experts
  - parallel.pipeline
  - parallel.tensor
