# Whole machines, each a board of boards.yaml with the differences under `node`. `price` (US dollars),
# `rent` (US dollars an hour) and `power` (the rated maximum) are for one machine; left out, they are unknown.
#
# Entries are found without parsing the whole file: keep `aliases` on the line after the name.

dgx-1:
  aliases: [dgx-1v, dgx-v100]
  name: DGX-1
  gpu: v100-sxm-16gb
  gpus: 8
  board: sxm2-8
  power: 3.5 kW
  price: 149000
  price_date: 2017
  sources: [dgx1-topo, wiki-dgx]
  unverified: [power, price, network]

dgx-a100:
  name: DGX A100
  gpu: a100-sxm-80gb
  gpus: 8
  board: hgx-a100-8
  power: 6.5 kW
  price: 199000
  price_date: 2020
  price_basis: launch price, with 40 GB GPUs
  sources: [wiki-dgx-a100, dgx-history, dgx-power, mle-net]

dgx-a100-40gb:
  name: DGX A100 40GB
  gpu: a100-sxm-40gb
  gpus: 8
  board: hgx-a100-8
  power: 6.5 kW
  price: 199000
  price_date: 2020
  sources: [wiki-dgx-a100, dgx-history, dgx-power, mle-net]

dgx-h100:
  name: DGX H100
  gpu: h100-sxm
  gpus: 8
  board: hgx-h100-8
  power: 10.2 kW
  price: 390000
  price_date: 2023
  price_basis: middle of 300,000 to 480,000
  sources: [basepod, dgx-power, mle-net]
  unverified: [price]

dgx-h200:
  name: DGX H200
  gpu: h200-sxm
  gpus: 8
  board: hgx-h100-8
  power: 10.2 kW
  price: 390000
  price_date: 2023
  price_basis: middle of 300,000 to 480,000
  sources: [basepod, dgx-power, mle-net]
  unverified: [price]

dgx-b200:
  name: DGX B200
  gpu: b200
  gpus: 8
  board: hgx-b200-8
  power: 14.3 kW
  price: 515000
  price_date: 2025-03
  price_basis: one quotation
  sources: [dgx-b200, b200-price]

gb200-nvl72:
  aliases: [nvl72]
  name: GB200 NVL72
  gpu: gb200
  gpus: 72
  board: gb200-rack
  power: 132 kW
  price: 3000000
  price_date: 2024
  price_basis: press estimate
  remark: The rack is one NVLink domain, so it is simulated as one node.
  sources: [superpod-gb200, nvl72, nvl72-price]
  unverified: [price, network]

gb300-nvl72:
  name: GB300 NVL72
  gpu: gb300
  gpus: 72
  board: gb300-rack
  remark: The rack is one NVLink domain, so it is simulated as one node.
  sources: [lockwood-b300]
  unverified: [host]

hgx-a100-4:
  aliases: [hgx-a100-4gpu]
  name: HGX A100 4-GPU
  gpu: a100-sxm-80gb
  gpus: 4
  board: hgx-a100-4
  remark: No switch, so a pair of GPUs has a third of the NVLink bandwidth.
  sources: [polaris]
  unverified: [host, network]

hgx-h100-4:
  aliases: [hgx-h100-4gpu]
  name: HGX H100 4-GPU
  gpu: h100-sxm
  gpus: 4
  board: hgx-h100-4
  remark: No switch, so a pair of GPUs has a third of the NVLink bandwidth.
  sources: [mlperf-train, jupiter]
  unverified: [interconnect]

dell-xe8640:
  aliases: [xe8640]
  name: Dell XE8640
  gpu: h100-sxm
  gpus: 4
  board: hgx-h100-4
  power: 4.5 kW
  price: 145000
  price_date: 2024
  price_basis: middle of 120,000 to 170,000
  sources: [mlperf-train]
  unverified: [power, price]

dell-r760xa:
  aliases: [r760xa]
  name: Dell R760xa
  gpu: l40s
  gpus: 4
  board: server-4
  node:
    network: {speed: 400 Gb/s}
  sources: [mlperf-train]

lenovo-sr675-v3:
  aliases: [sr675, sr675-v3, lenovo-sr675]
  name: Lenovo SR675 V3
  gpu: l40s
  gpus: 8
  board: server-8
  node:
    host: {cpu_cores: 168, memory: 3 TiB, memory_bandwidth: 900 GB/s}
  sources: [mlperf-train]
  unverified: [pcie, network]

tinybox-green:
  aliases: [tinybox]
  name: tinybox green
  gpu: rtx-4090
  gpus: 6
  board: workstation-4
  node:
    name: 6-card box
    slots: 6
    host: {memory: 128 GiB}
    pcie: {p2p: true}
  power: 3.2 kW
  price: 25000
  price_date: 2024
  remark: Its patched driver allows peer-to-peer copies. Power is that of its two supplies.
  sources: [mlperf-train, tinybox, tiny-p2p]
  unverified: [price, network]

tinybox-red:
  name: tinybox red
  gpu: rx-7900-xtx
  gpus: 6
  board: workstation-4
  node:
    name: 6-card box
    slots: 6
    host: {memory: 128 GiB}
  power: 3.2 kW
  price: 15000
  price_date: 2024
  remark: Power is that of its two supplies.
  sources: [mlperf-train, tinybox]
  unverified: [price, network]

polaris:
  name: Polaris node
  gpu: a100-sxm-40gb
  gpus: 4
  board: hgx-a100-4
  node:
    pcie: {sockets: 1}
    host: {cpu_cores: 32, memory_bandwidth: 200 GB/s}
    network: {type: roce, nics_per_node: 2}
  power: 2.25 kW
  remark: Its Slingshot network is entered as RoCE.
  sources: [polaris]
  unverified: [power]

mi300x-server:
  aliases: [mi300x-platform]
  name: MI300X server
  gpu: mi300x
  gpus: 8
  board: mi300-8
  power: 10 kW
  price: 250000
  price_date: 2024
  price_basis: middle of 200,000 to 300,000
  sources: [rocm-mi300, mle-net, mlperf-infer]
  unverified: [power, price, network]

mi325x-server:
  name: MI325X server
  gpu: mi325x
  gpus: 8
  board: mi300-8
  sources: [rocm-mi300, mle-net]
  unverified: [host, network]

lumi-g:
  aliases: [lumi, mi250x-server]
  name: LUMI-G node
  gpu: mi250x
  gpus: 4
  board: mi250x-4
  remark: Its Slingshot network is entered as RoCE.
  sources: [lumi]

gaudi2-server:
  aliases: [hls-gaudi2]
  name: Gaudi 2 server
  gpu: gaudi2
  gpus: 8
  board: gaudi2-8
  sources: [mle-net, mlperf-train]

gaudi3-server:
  aliases: [hls-gaudi3]
  name: Gaudi 3 server
  gpu: gaudi3
  gpus: 8
  board: gaudi3-8
  sources: [mle-net, gaudi-news]
  unverified: [host]

tpu-v4-cube:
  name: TPU v4 cube
  gpu: tpu-v4
  gpus: 64
  board: tpu-v4-slice
  rent: 206.08
  rent_date: 2024-12
  rent_basis: Google Cloud, 64 chips
  sources: [scaling-book, gpuhunt]
  unverified: [host]

tpu-v5p-cube:
  name: TPU v5p cube
  gpu: tpu-v5p
  gpus: 64
  board: tpu-v5p-slice
  rent: 268.8
  rent_date: 2024-12
  rent_basis: Google Cloud, 64 chips
  sources: [scaling-book, gpuhunt]
  unverified: [host]

tpu-v5e-pod:
  name: TPU v5e pod
  gpu: tpu-v5e
  gpus: 256
  board: tpu-2d-slice
  rent: 307.2
  rent_date: 2024-12
  rent_basis: Google Cloud, 256 chips
  sources: [scaling-book, gpuhunt]

tpu-v6e-pod:
  name: TPU v6e pod
  gpu: tpu-v6e
  gpus: 256
  board: tpu-2d-slice
  rent: 691.2
  rent_date: 2024-12
  rent_basis: Google Cloud, 256 chips
  sources: [scaling-book, gpuhunt]
  unverified: [host]

p4d.24xlarge:
  aliases: [p4d, aws-p4d]
  name: AWS p4d.24xlarge
  gpu: a100-sxm-40gb
  gpus: 8
  board: hgx-a100-8
  node:
    host: {cpu_cores: 48, memory: 1152 GiB}
    network: {type: efa, speed: 100 Gb/s, nics_per_node: 4, socket_threads: 2}
  rent: 21.96
  rent_date: 2026-07
  rent_basis: AWS on demand, us-east-1
  remark: Two vCPUs count as one core.
  sources: [aws-types, aws-price]

p4de.24xlarge:
  aliases: [p4de, aws-p4de]
  name: AWS p4de.24xlarge
  gpu: a100-sxm-80gb
  gpus: 8
  board: hgx-a100-8
  node:
    host: {cpu_cores: 48, memory: 1152 GiB}
    network: {type: efa, speed: 100 Gb/s, nics_per_node: 4, socket_threads: 2}
  rent: 27.45
  rent_date: 2026-07
  rent_basis: AWS on demand, us-east-1
  remark: Two vCPUs count as one core.
  sources: [aws-types, aws-price]

p5.48xlarge:
  aliases: [p5, aws-p5]
  name: AWS p5.48xlarge
  gpu: h100-sxm
  gpus: 8
  board: hgx-h100-8
  node:
    host: {cpu_cores: 96, memory: 2048 GiB}
    network: {type: efa, speed: 100 Gb/s, nics_per_node: 32, socket_threads: 2}
  rent: 55.04
  rent_date: 2026-07
  rent_basis: AWS on demand, us-east-1
  remark: Two vCPUs count as one core.
  sources: [aws-types, aws-price]

p5en.48xlarge:
  aliases: [p5en, aws-p5en]
  name: AWS p5en.48xlarge
  gpu: h200-sxm
  gpus: 8
  board: hgx-h100-8
  node:
    host: {cpu_cores: 96, memory: 2048 GiB}
    network: {type: efa, speed: 200 Gb/s, nics_per_node: 16, socket_threads: 2}
  rent: 63.30
  rent_date: 2026-07
  rent_basis: AWS on demand, us-east-1
  remark: Two vCPUs count as one core.
  sources: [aws-types, aws-price]

p6-b200.48xlarge:
  aliases: [p6-b200, aws-p6-b200]
  name: AWS p6-b200.48xlarge
  gpu: b200
  gpus: 8
  board: hgx-b200-8
  node:
    host: {cpu_cores: 96, memory: 2048 GiB}
    network: {type: efa, speed: 400 Gb/s, nics_per_node: 8, socket_threads: 2}
  rent: 113.93
  rent_date: 2026-07
  rent_basis: AWS on demand, us-east-1
  remark: Two vCPUs count as one core.
  sources: [aws-types, aws-price]

p6-b300.48xlarge:
  aliases: [p6-b300, aws-p6-b300]
  name: AWS p6-b300.48xlarge
  gpu: b300
  gpus: 8
  board: hgx-b300-8
  node:
    host: {cpu_cores: 96, memory: 4096 GiB}
    network: {type: efa, speed: 400 Gb/s, nics_per_node: 16, socket_threads: 2}
  rent: 142.42
  rent_date: 2026-07
  rent_basis: AWS on demand, us-east-1
  remark: Two vCPUs count as one core.
  sources: [aws-types, aws-price]

trn1.32xlarge:
  aliases: [trn1, aws-trn1]
  name: AWS trn1.32xlarge
  gpu: trainium1
  gpus: 16
  board: trn1-16
  rent: 21.44
  rent_date: 2026-07
  rent_basis: AWS on demand, 16 chips
  sources: [neuron, aws-price]

trn2.48xlarge:
  aliases: [trn2, aws-trn2]
  name: AWS trn2.48xlarge
  gpu: trainium2
  gpus: 16
  board: trn2-16
  sources: [neuron]

desktop:
  aliases: [pc]
  name: RTX 4090 desktop
  gpu: rtx-4090
  gpus: 1
  board: desktop
  power: 650 W
  price: 3100
  price_date: 2022
  price_basis: the card at launch and 1,500 for the rest
  remark: A typical build. Set gpu for another card, and gpus_per_node for a second.
  unverified: [host, network, power, price]

egpu-laptop:
  aliases: [egpu]
  name: RTX 4090 eGPU laptop
  gpu: rtx-4090
  gpus: 1
  board: laptop
  node:
    name: laptop with an external GPU
    pcie: {link: thunderbolt3-4}
  remark: Set pcie.link to usb4 or thunderbolt5 for a faster cable.
  sources: [egpu-guide, tb5-test]
  unverified: [host, network]
