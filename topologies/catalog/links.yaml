# Links, and how collectives run over them. Every rate is for one direction.
#
# `rigsim-fit` rewrites the numbers under `collectives` and in each transport marked `fitted`.
# docs/mechanisms.md explains the model; topologies/links.c gives each key's meaning and bounds.

collectives:
  sources: fitted to published nccl-tests runs, starting from NCCL 2.30's tuning model
  ll128_efficiency: 0.9375
  ll128_start: 4.755 us
  ll128_step_share: 0.3634
  bulk_start: 4.934 us
  bulk_post_factor: 5.064
  tree_local_efficiency: 0.8081
  tree_network_efficiency: 0.8361
  tree_ramp_factor: 3.269
  send_ramp_factor: 0.1779
  mixed_ring_efficiency: 0.7936
  ring_slice: 522.4 kB
  copy_memory_share: 0.0976
  pcie_ring_rate: 39.38 GB/s
  socket_ring_rate: 25.83 GB/s
  staged_socket_efficiency: 0.8388

transports:
  nvlink2:
    sources: vTrain's V100 all-reduce tables
    fitted: true
    ll128: true
    channels: 12
    efficiency: 0.9354
    direct_efficiency: 0.95
    ll_efficiency: 0.3997
    start: 6.678 us
    step: 1.845 us
    bulk_step: 3.266 us
    ramp_slowdown: 0.3971
    ramp_latencies: 0.8652
    tree_rate: 18.5 GB/s
  nvlink3:
    sources: A100 runs by NVIDIA aiconfigurator, SuperBench and Vidur
    fitted: true
    ll128: true
    channels: 24
    efficiency: 0.7999
    direct_efficiency: 0.8721
    ll_efficiency: 0.5333
    start: 9.506 us
    step: 0.8993 us
    bulk_step: 2.331 us
    ramp_slowdown: 1.085
    ramp_latencies: 2.375
    tree_rate: 27.14 GB/s
  nvlink4:
    sources: H100 and H200 runs by aiconfigurator, Azure, xxrjun and ml-engineering
    fitted: true
    ll128: true
    channels: 24
    efficiency: 0.8002
    direct_efficiency: 0.9042
    ll_efficiency: 0.4468
    start: 5.099 us
    step: 0.7951 us
    bulk_step: 1.364 us
    ramp_slowdown: 0.264
    ramp_latencies: 2.079
    switch_efficiency: 0.8455
    switch_latency: 33.6 us
    tree_rate: 41.38 GB/s
  nvlink5:
    sources: B200 runs by aiconfigurator and ml-engineering
    fitted: true
    ll128: true
    channels: 32
    efficiency: 0.7579
    direct_efficiency: 0.8516
    ll_efficiency: 0.4932
    start: 7.798 us
    step: 1.303 us
    bulk_step: 2.211 us
    ramp_slowdown: 0.2735
    ramp_latencies: 3.145
    switch_efficiency: 0.7825
    switch_latency: 79.34 us
    tree_rate: 42.8 GB/s
  xgmi:
    sources: MI300X runs by ml-engineering and hisohara
    fitted: true
    ll128: false
    channels: 56
    efficiency: 0.7314
    direct_efficiency: 0.95
    ll_efficiency: 0.5681
    start: 5.138 us
    step: 0.6451 us
    bulk_step: 2.036 us
    ramp_slowdown: 0.2356
    ramp_latencies: 1.465
  pcie:
    sources: L40S, RTX PRO 6000, A100 and RTX 4090 runs by aiconfigurator, Vidur and charlie0129
    fitted: true
    ll128: false
    channels: 4
    efficiency: 0.8512
    direct_efficiency: 0.9902
    ll_efficiency: 0.4829
    start: 3.766 us
    step: 1.367 us
    bulk_step: 1.913 us
    ramp_slowdown: 0.2372
    ramp_latencies: 1.546
  pcie-staged:
    sources: RTX 4090 runs by charlie0129, starting from NVIDIA/nccl#1603 and NVIDIA/nccl#1639
    like: pcie
    fitted: true
    efficiency: 0.7427
  roce-mesh:
    sources: not measured; an estimate from RoCE adapters
    channels: 0
    efficiency: 0.85
    direct_efficiency: 1
    start: 10 us
    step: 2.7 us
    ramp_slowdown: 0.3
    ramp_latencies: 2
  ici:
    sources: not measured; working figures of jax-ml/scaling-book
    channels: 0
    efficiency: 0.9
    direct_efficiency: 1
    start: 5 us
    step: 1 us
    ramp_slowdown: 0.3
    ramp_latencies: 2
  neuronlink:
    sources: not measured; an estimate from other tori
    like: ici
    efficiency: 0.8
  infiniband:
    sources: runs by xxrjun and on ALCF Sophia
    fitted: true
    ll128: true
    channels: 2
    efficiency: 0.98
    direct_efficiency: 0.9215
    ll_efficiency: 0.1964
    step: 9.298 us
    bulk_step: 8.707 us
    post: 1.963 us
    ramp_slowdown: 0.6317
    ramp_latencies: 0.7165
  efa:
    sources: p5 and p6 runs by AWS and ml-engineering
    fitted: true
    ll128: true
    channels: 2
    efficiency: 0.9766
    direct_efficiency: 0.95
    ll_efficiency: 0.136
    step: 32.4 us
    bulk_step: 7.941 us
    post: 1.684 us
    ramp_slowdown: 0.8509
    ramp_latencies: 1.115
  efa-v1:
    sources: p4de runs by AWS
    like: efa
    fitted: true
    ll128: false
    efficiency: 0.98
    step: 70.09 us
    bulk_step: 8.616 us
    ramp_slowdown: 0.9766
  roce:
    sources: not measured; InfiniBand less Ethernet framing, with slower switches
    like: infiniband
    efficiency: 0.92
  omnipath:
    sources: >-
      no collectives were measured; the efficiency is estimated from how BigScience's step times on Jean Zay
      grow with their gradient traffic
    like: infiniband
    efficiency: 0.35
  ethernet:
    sources: >-
      TCP over full frames; an estimate from default sockets on ALCF Polaris and on Azure, and from tuned
      ones in NVIDIA/nccl#450
    ll128: false
    channels: 2
    efficiency: 0.94
    direct_efficiency: 1
    ll_efficiency: 0.25
    step: 25 us
    bulk_step: 40 us
    post: 3 us
    ramp_slowdown: 0.3
    ramp_latencies: 0.3
    thread_rate: 4.4 GB/s
    thread_serial_share: 0.6

# `achievable` is a published large-message rate; `unverified` names the keys that no source confirms.
links:
  pcie3-x4:
    kind: pcie
    transport: pcie
    bandwidth: 3.94 GB/s
    achievable: 3.0 GB/s
    latency: 1.0 us
    sources: unanswered.io, eGPU bandwidth guide; NVIDIA/nccl, src/graph
    unverified: achievable
  pcie3-x8:
    kind: pcie
    transport: pcie
    bandwidth: 7.88 GB/s
    achievable: 6.0 GB/s
    latency: 1.0 us
    sources: NVIDIA/nccl, src/graph
    unverified: bandwidth, achievable
  pcie3-x16:
    kind: pcie
    transport: pcie
    bandwidth: 15.75 GB/s
    achievable: 12 GB/s
    latency: 1.0 us
    sources: NVIDIA/nccl, src/graph; Azure/azurehpc-health-checks
    unverified: bandwidth
  pcie4-x4:
    kind: pcie
    transport: pcie
    bandwidth: 7.88 GB/s
    achievable: 6.5 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; club-3090, docs/PCIE_P2P.md; Tom's Hardware, OCuLink against Thunderbolt 5; NVIDIA/nccl, src/graph
  pcie4-x8:
    kind: pcie
    transport: pcie
    bandwidth: 15.75 GB/s
    achievable: 13.2 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; club-3090, docs/PCIE_P2P.md; NVIDIA/nccl, src/graph
  pcie4-x16:
    kind: pcie
    transport: pcie
    bandwidth: 31.5 GB/s
    achievable: 24.4 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; tinygrad/open-gpu-kernel-modules; Azure/azurehpc-health-checks; NVIDIA/nccl, src/graph
  pcie5-x4:
    kind: pcie
    transport: pcie
    bandwidth: 15.75 GB/s
    achievable: 13.8 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
    unverified: achievable
  pcie5-x8:
    kind: pcie
    transport: pcie
    bandwidth: 31.5 GB/s
    achievable: 27.7 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
    unverified: achievable
  pcie5-x16:
    kind: pcie
    transport: pcie
    bandwidth: 63 GB/s
    achievable: 55.4 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; Azure/azurehpc-health-checks; NVIDIA/nccl, src/graph
  pcie6-x16:
    kind: pcie
    transport: pcie
    bandwidth: 121 GB/s
    latency: 1.0 us
    sources: stas00/ml-engineering, network/README.md; ai-dynamo/aiconfigurator; NVIDIA/nccl, src/graph
  thunderbolt3-4:
    kind: egpu
    transport: pcie
    bandwidth: 3.94 GB/s
    achievable: 2.6 GB/s
    sources: unanswered.io, eGPU bandwidth guide; Tom's Hardware, OCuLink against Thunderbolt 5
  usb4:
    kind: egpu
    transport: pcie
    bandwidth: 5 GB/s
    achievable: 3.5 GB/s
    sources: unanswered.io, eGPU bandwidth guide
    unverified: achievable
  thunderbolt5:
    kind: egpu
    transport: pcie
    bandwidth: 7.88 GB/s
    achievable: 5.6 GB/s
    sources: Tom's Hardware, OCuLink against Thunderbolt 5
  nvlink1:
    kind: nvlink
    transport: nvlink2
    bandwidth: 20 GB/s
    achievable: 18 GB/s
    latency: 0.6 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
    notes: One link.
  nvlink2:
    kind: nvlink
    transport: nvlink2
    bandwidth: 25 GB/s
    achievable: 20 GB/s
    latency: 0.6 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph; Azure/azurehpc-health-checks
    notes: One link.
  nvlink3:
    kind: nvlink
    transport: nvlink3
    bandwidth: 25 GB/s
    achievable: 19.6 GB/s
    latency: 0.6 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
    notes: One link.
  nvlink4:
    kind: nvlink
    transport: nvlink4
    bandwidth: 25 GB/s
    achievable: 20.4 GB/s
    latency: 0.6 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
    notes: One link.
  nvlink5:
    kind: nvlink
    transport: nvlink5
    bandwidth: 50 GB/s
    achievable: 37.9 GB/s
    latency: 0.6 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
    notes: One link.
  nvlink-c2c:
    kind: host
    transport: pcie
    bandwidth: 450 GB/s
    sources: stas00/ml-engineering, network/README.md
  nvlink-bridge-ga102:
    kind: nvlink-bridge
    nvlinks: 4
    transport: nvlink3
    bandwidth: 56.25 GB/s
    achievable: 48 GB/s
    latency: 0.6 us
    sources: PNY, NVLink bridges; NVIDIA/nccl, src/graph
    notes: One bridge between two cards.
  nvlink-bridge-a100:
    kind: nvlink-bridge
    nvlinks: 4
    transport: nvlink3
    bandwidth: 100 GB/s
    achievable: 64 GB/s
    latency: 0.6 us
    sources: xrosslink-labs/Open-NVHS-Bridge; Azure/azurehpc-health-checks; NVIDIA/nccl, src/graph
    notes: One bridge between two cards.
  nvlink-bridge-h100:
    kind: nvlink-bridge
    nvlinks: 4
    transport: nvlink4
    bandwidth: 100 GB/s
    achievable: 69 GB/s
    latency: 0.6 us
    sources: Dell generative AI design guide; Azure/azurehpc-health-checks; NVIDIA/nccl#1161; NVIDIA/nccl, src/graph
    notes: One bridge between two cards.
  xgmi-mi200:
    kind: xgmi
    transport: xgmi
    bandwidth: 50 GB/s
    achievable: 37 GB/s
    sources: LUMI user guide, hardware/lumig.md; stas00/ml-engineering, network/README.md
    unverified: achievable
    notes: One link.
  xgmi-mi300:
    kind: xgmi
    transport: xgmi
    bandwidth: 64 GB/s
    achievable: 47.7 GB/s
    sources: stas00/ml-engineering, network/README.md
    notes: One link.
  xgmi-mi350:
    kind: xgmi
    transport: xgmi
    bandwidth: 76.5 GB/s
    sources: stas00/ml-engineering, network/README.md
    notes: One link.
  ici-v4:
    kind: ici
    transport: ici
    bandwidth: 50 GB/s
    achievable: 45 GB/s
    latency: 1 us
    wraparound_chips: 4
    sources: Glenn Lockwood, TPUv4; jax-ml/scaling-book, tpus.md
    notes: One link.
  ici-v5e:
    kind: ici
    transport: ici
    bandwidth: 50 GB/s
    achievable: 45 GB/s
    latency: 1 us
    wraparound_chips: 16
    sources: jax-ml/scaling-book, tpus.md
    unverified: bandwidth
    notes: One link.
  ici-v5p:
    kind: ici
    transport: ici
    bandwidth: 100 GB/s
    achievable: 90 GB/s
    latency: 1 us
    wraparound_chips: 4
    sources: jax-ml/scaling-book, tpus.md
    unverified: bandwidth
    notes: One link.
  ici-v6e:
    kind: ici
    transport: ici
    bandwidth: 100 GB/s
    achievable: 90 GB/s
    latency: 1 us
    wraparound_chips: 16
    sources: jax-ml/scaling-book, tpus.md
    unverified: bandwidth
    notes: One link.
  neuronlink-v2:
    kind: neuronlink
    transport: neuronlink
    bandwidth: 48 GB/s
    wraparound_chips: 3
    sources: aws-neuron/aws-neuron-sdk, neuron-hardware
    unverified: bandwidth
    notes: One link.
  neuronlink-v3:
    kind: neuronlink
    transport: neuronlink
    bandwidth: 128 GB/s
    wraparound_chips: 3
    sources: aws-neuron/aws-neuron-sdk, neuron-hardware; stas00/ml-engineering, network/README.md
    notes: One link.
  infiniband-edr:
    kind: infiniband
    transport: infiniband
    bandwidth: 12.5 GB/s
    achievable: 12 GB/s
    latency: 2.7 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
  infiniband-hdr:
    kind: infiniband
    transport: infiniband
    bandwidth: 25 GB/s
    achievable: 22.5 GB/s
    latency: 2.7 us
    sources: stas00/ml-engineering, network/README.md; Azure/azurehpc-health-checks; NVIDIA/nccl, src/graph
  infiniband-ndr:
    kind: infiniband
    transport: infiniband
    bandwidth: 50 GB/s
    achievable: 47.5 GB/s
    latency: 2.7 us
    port_price: 670
    sources: stas00/ml-engineering, network/README.md; Azure/azurehpc-health-checks; NVIDIA/nccl, src/graph; Yobitel, InfiniBand NDR
    notes: The price dates from 2026.
  infiniband-xdr:
    kind: infiniband
    transport: infiniband
    bandwidth: 100 GB/s
    latency: 2.7 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
  roce-100:
    kind: roce
    transport: roce
    bandwidth: 12.5 GB/s
    achievable: 12 GB/s
    latency: 2.7 us
    port_price: 286
    sources: NVIDIA/nccl, src/graph; stas00/ml-engineering, network/README.md
    unverified: port_price
    notes: The price dates from about 2022.
  roce-200:
    kind: roce
    transport: roce
    bandwidth: 25 GB/s
    achievable: 23 GB/s
    latency: 2.7 us
    port_price: 572
    sources: NVIDIA/nccl, src/graph; stas00/ml-engineering, network/README.md
    unverified: achievable, port_price
    notes: The price dates from about 2022.
  roce-400:
    kind: roce
    transport: roce
    bandwidth: 50 GB/s
    achievable: 49 GB/s
    latency: 2.7 us
    port_price: 893
    sources: NVIDIA/nccl#2409; NVIDIA/nccl, src/graph
    unverified: port_price
    notes: The price dates from about 2024.
  roce-800:
    kind: roce
    transport: roce
    bandwidth: 100 GB/s
    latency: 2.7 us
    sources: stas00/ml-engineering, network/README.md; NVIDIA/nccl, src/graph
  efa-v1:
    kind: efa
    transport: efa-v1
    bandwidth: 12.5 GB/s
    achievable: 10.6 GB/s
    latency: 15 us
    sources: stas00/ml-engineering, network/README.md; AWS instance types
    unverified: latency
  efa-v2:
    kind: efa
    transport: efa
    bandwidth: 12.5 GB/s
    latency: 15 us
    sources: stas00/ml-engineering, network/README.md; AWS instance types
    unverified: latency
  efa-v3:
    kind: efa
    transport: efa
    bandwidth: 25 GB/s
    latency: 15 us
    sources: stas00/ml-engineering, network/README.md; AWS instance types
    unverified: latency
  efa-v4:
    kind: efa
    transport: efa
    bandwidth: 50 GB/s
    achievable: 37 GB/s
    latency: 15 us
    sources: stas00/ml-engineering, network/README.md; AWS instance types
    unverified: latency
  ethernet-1:
    kind: ethernet
    transport: ethernet
    bandwidth: 0.125 GB/s
    achievable: 0.117 GB/s
    latency: 50 us
    sources: the Ethernet line rate
    unverified: achievable, latency
  ethernet-10:
    kind: ethernet
    transport: ethernet
    bandwidth: 1.25 GB/s
    achievable: 1.17 GB/s
    latency: 30 us
    port_price: 114
    sources: the Ethernet line rate
    unverified: achievable, latency, port_price
    notes: The price dates from about 2022.
  ethernet-25:
    kind: ethernet
    transport: ethernet
    bandwidth: 3.125 GB/s
    achievable: 2.9 GB/s
    latency: 30 us
    port_price: 183
    sources: the Ethernet line rate
    unverified: achievable, latency, port_price
    notes: The price dates from about 2022.
  ethernet-100:
    kind: ethernet
    transport: ethernet
    bandwidth: 12.5 GB/s
    latency: 30 us
    port_price: 286
    sources: the Ethernet line rate
    unverified: latency, port_price
    notes: The price dates from about 2022.
  nvme-gen4:
    kind: storage
    bandwidth: 7.88 GB/s
    achievable: 7.45 GB/s
    latency: 80 us
    sources: Samsung 990 Pro ratings; stas00/ml-engineering, storage/README.md
    unverified: latency
  nvme-gen5:
    kind: storage
    bandwidth: 15.75 GB/s
    achievable: 14.8 GB/s
    latency: 60 us
    sources: Samsung 9100 Pro ratings
    unverified: latency
  omnipath-100:
    kind: omnipath
    transport: omnipath
    bandwidth: 12.5 GB/s
    sources: the Omni-Path line rate
  socket-gen3:
    kind: socket
    bandwidth: 10 GB/s
    sources: NVIDIA/nccl, src/graph (its figure for Skylake)
    notes: What GPU traffic gets between the CPUs of a PCIe 3 host.
  socket-gen4:
    kind: socket
    bandwidth: 24 GB/s
    sources: Azure/azurehpc-health-checks and Vidur (all-reduce on four A100 cards)
    notes: What GPU traffic gets between the CPUs of a PCIe 4 host.
  socket-gen5:
    kind: socket
    bandwidth: 40 GB/s
    sources: NVIDIA/nccl, src/graph (its figure for Emerald Rapids)
    notes: What GPU traffic gets between the CPUs of a PCIe 5 host.
