label: vLLM
source: vllm-project/vllm 0.11, its scheduler and its default limits.
limits:
  - {max_batch: 256, server_tokens: 2048, library_tokens: 8192}
  - {from: 70 GiB, needs_fp8: true, max_batch: 1024, server_tokens: 8192, library_tokens: 16384}
times:
  launch_time: 35.5 us # time: 30 us x2
  iteration_time: 3147 us # time: 800 us x2
  request_time: 39.48 us # time: 50 us x2
