# The machines that usually hold a device: what `8xa100` means beyond its GPUs. `sources` backs the wiring,
# cores, memory and NICs; a board without it is a typical build. Host memory bandwidth (channels times their
# rate), storage, `rest_price` and `rest_power` are estimates throughout.
#
#   largest       slots that it may be stretched to; a switched board or a slice gains hosts and NICs with them
#   sold_from     the fewest GPUs that it is sold with; by default it is sold full
#   rack_part     it is sold only as a part of the next board
#   shared_lanes  PCIe lanes that its cards divide between them
#   core_speed    over a server's: in sail-sg/envpool's benchmark a step of Atari in Python takes 517 us on a
#                 Ryzen 5950X and 899 us on an EPYC 7742
#   rest_price    US dollars for the node without its GPUs, NICs included
#   rest_power    the most that the node draws besides its GPUs

desktop:
  name: desktop
  slots: 2
  sold_from: 1
  shared_lanes: 16
  rest_price: 1500
  rest_power: 200 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 16, core_speed: 1.74, memory: 128 GiB, memory_bandwidth: 80 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

laptop:
  name: laptop
  slots: 1
  rest_price: 2000
  rest_power: 80 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 16, memory: 64 GiB, memory_bandwidth: 80 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 1 Gb/s, nics_per_node: 1}

workstation-2:
  name: workstation
  slots: 2
  sold_from: 1
  rest_price: 6000
  rest_power: 400 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 32, memory: 256 GiB, memory_bandwidth: 200 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

workstation-4:
  name: workstation
  slots: 4
  rest_price: 7000
  rest_power: 450 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 32, memory: 256 GiB, memory_bandwidth: 200 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

rig-8:
  name: 8-card server
  slots: 8
  largest: 32
  rest_price: 18000
  rest_power: 900 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 64, memory: 512 GiB, memory_bandwidth: 400 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 25 Gb/s, nics_per_node: 1}

server-2:
  name: 2-card server
  slots: 2
  sold_from: 1
  rest_price: 10000
  rest_power: 450 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 32, memory: 256 GiB, memory_bandwidth: 200 GB/s, storage: 7 GB/s}
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 1}

server-4:
  name: 4-card server
  slots: 4
  rest_price: 18000
  rest_power: 800 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 64, memory: 512 GiB, memory_bandwidth: 400 GB/s, storage: 7 GB/s}
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 2}

server-8:
  name: 8-card server
  slots: 8
  largest: 32
  rest_price: 30000
  rest_power: 1300 W
  interconnect: pcie
  pcie: {gpus_per_switch: 2, sockets: 2}
  host: {cpu_cores: 128, memory: 1 TiB, memory_bandwidth: 400 GB/s, storage: 14 GB/s}
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 4}

sxm2-4:
  name: 4-GPU NVLink mesh board
  slots: 4
  rest_price: 20000
  rest_power: 700 W
  interconnect: nvlink-mesh
  pcie: {gpus_per_switch: 2, sockets: 2}
  host: {cpu_cores: 40, memory: 384 GiB, memory_bandwidth: 150 GB/s, storage: 2 GB/s}
  network: {type: infiniband, speed: 100 Gb/s, nics_per_node: 2}

sxm2-8:
  name: 8-GPU NVLink cube mesh board
  slots: 8
  rest_price: 69000
  rest_power: 1100 W
  interconnect: nvlink-cube
  pcie: {gpus_per_switch: 2, sockets: 2}
  host: {cpu_cores: 40, memory: 512 GiB, memory_bandwidth: 150 GB/s, storage: 2 GB/s}
  network: {type: infiniband, speed: 100 Gb/s, nics_per_node: 4}
  sources: [dgx1-topo, wiki-dgx]

sxm2-16:
  name: 16-GPU NVSwitch board
  slots: 16
  rest_price: 240000
  rest_power: 4400 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 2, sockets: 2}
  host: {cpu_cores: 48, memory: 1536 GiB, memory_bandwidth: 250 GB/s, storage: 14 GB/s}
  network: {type: infiniband, speed: 100 Gb/s, nics_per_node: 8}

hgx-a100-4:
  name: 4-GPU NVLink mesh board
  slots: 4
  rest_price: 30000
  rest_power: 900 W
  interconnect: nvlink-mesh
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 64, memory: 512 GiB, memory_bandwidth: 400 GB/s, storage: 7 GB/s}
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 4}

hgx-a100-8:
  name: 8-GPU NVSwitch board
  slots: 8
  largest: 1024
  rest_price: 60000
  rest_power: 3300 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 2, sockets: 2}
  host: {cpu_cores: 128, memory: 1 TiB, memory_bandwidth: 400 GB/s, storage: 25 GB/s}
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 8}
  sources: [wiki-dgx-a100, dgx-history, nccl-1505]

hgx-h100-4:
  name: 4-GPU NVLink mesh board
  slots: 4
  rest_price: 30000
  rest_power: 1700 W
  interconnect: nvlink-mesh
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 96, memory: 1 TiB, memory_bandwidth: 600 GB/s, storage: 14 GB/s}
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 4}
  sources: [mlperf-train, jupiter]

hgx-h100-8:
  name: 8-GPU NVSwitch board
  slots: 8
  largest: 1024
  rest_price: 60000
  rest_power: 4600 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 112, memory: 2 TiB, memory_bandwidth: 600 GB/s, storage: 25 GB/s}
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 8}
  sources: [basepod, azure-topo]

hgx-b200-8:
  name: 8-GPU NVSwitch board
  slots: 8
  largest: 1024
  rest_price: 80000
  rest_power: 6300 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 112, memory: 2 TiB, memory_bandwidth: 700 GB/s, storage: 25 GB/s}
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 8}
  sources: [dgx-b200]

hgx-b300-8:
  name: 8-GPU NVSwitch board
  slots: 8
  largest: 1024
  rest_price: 80000
  rest_power: 6300 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 112, memory: 2 TiB, memory_bandwidth: 700 GB/s, storage: 25 GB/s}
  network: {type: infiniband, speed: 800 Gb/s, nics_per_node: 8}

gb200-tray:
  name: 4-GPU tray on NVSwitch
  slots: 4
  rack_part: true
  rest_power: 2200 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 144, memory: 960 GB, memory_bandwidth: 1000 GB/s, storage: 14 GB/s}
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 4}
  sources: [superpod-gb200, nvl72]

gb200-rack:
  name: 72-GPU NVSwitch rack
  slots: 72
  largest: 1152
  rest_power: 39600 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 36}
  host: {cpu_cores: 2592, memory: 17280 GB, memory_bandwidth: 18000 GB/s, storage: 252 GB/s}
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 72}
  sources: [superpod-gb200, nvl72]

gb300-tray:
  name: 4-GPU tray on NVSwitch
  slots: 4
  rack_part: true
  rest_power: 2200 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 144, memory: 960 GB, memory_bandwidth: 1000 GB/s, storage: 14 GB/s}
  network: {type: infiniband, speed: 800 Gb/s, nics_per_node: 4}
  sources: [lockwood-b300]

gb300-rack:
  name: 72-GPU NVSwitch rack
  slots: 72
  largest: 1152
  rest_power: 39600 W
  interconnect: nvswitch
  pcie: {gpus_per_switch: 1, sockets: 36}
  host: {cpu_cores: 2592, memory: 17280 GB, memory_bandwidth: 18000 GB/s, storage: 252 GB/s}
  network: {type: infiniband, speed: 800 Gb/s, nics_per_node: 72}
  sources: [lockwood-b300]

gh200-1:
  name: Grace Hopper server
  slots: 1
  rest_power: 500 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 72, memory: 480 GB, memory_bandwidth: 384 GB/s, storage: 7 GB/s}
  network: {type: infiniband, speed: 400 Gb/s, nics_per_node: 1}

gh200-4:
  name: 4-GPU NVLink mesh board
  slots: 4
  rest_power: 1200 W
  interconnect: nvlink-mesh
  pcie: {gpus_per_switch: 1, sockets: 4}
  host: {cpu_cores: 288, memory: 480 GB, memory_bandwidth: 2000 GB/s, storage: 14 GB/s}
  network: {type: infiniband, speed: 200 Gb/s, nics_per_node: 4}
  sources: [jupiter]

mi250x-4:
  name: 4-module xGMI board
  slots: 4
  rest_power: 600 W
  interconnect: xgmi
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 64, memory: 512 GiB, memory_bandwidth: 200 GB/s, storage: 7 GB/s}
  network: {type: roce, speed: 200 Gb/s, nics_per_node: 4}
  sources: [lumi]

mi300-8:
  name: 8-GPU xGMI mesh board
  slots: 8
  rest_price: 80000
  rest_power: 4000 W
  interconnect: xgmi
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 64, memory: 1536 GiB, memory_bandwidth: 600 GB/s, storage: 25 GB/s}
  network: {type: roce, speed: 400 Gb/s, nics_per_node: 8}
  sources: [rocm-mi300, mlperf-infer]

gaudi2-8:
  name: 8-chip RoCE mesh board
  slots: 8
  rest_price: 25000
  rest_power: 2000 W
  interconnect: roce-mesh
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 80, memory: 1 TiB, memory_bandwidth: 400 GB/s, storage: 14 GB/s}
  network: {type: roce, speed: 100 Gb/s, nics_per_node: 24}
  sources: [mle-net, mlperf-train]

gaudi3-8:
  name: 8-chip RoCE mesh board
  slots: 8
  rest_price: 35000
  rest_power: 2500 W
  interconnect: roce-mesh
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 112, memory: 2 TiB, memory_bandwidth: 600 GB/s, storage: 25 GB/s}
  network: {type: roce, speed: 200 Gb/s, nics_per_node: 24}
  sources: [mle-net]

tpu-v4-slice:
  name: 3D torus slice
  slots: 4
  largest: 4096
  interconnect: torus
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 120, memory: 400 GB, memory_bandwidth: 300 GB/s, storage: 2 GB/s}
  network: {type: ethernet, speed: 200 Gb/s, nics_per_node: 1}
  sources: [scaling-book]

tpu-v5p-slice:
  name: 3D torus slice
  slots: 4
  largest: 8960
  interconnect: torus
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 104, memory: 448 GB, memory_bandwidth: 300 GB/s, storage: 2 GB/s}
  network: {type: ethernet, speed: 200 Gb/s, nics_per_node: 1}
  sources: [scaling-book]

tpu-2d-slice:
  name: 2D torus slice
  slots: 8
  largest: 256
  interconnect: torus
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 112, memory: 384 GB, memory_bandwidth: 400 GB/s, storage: 2 GB/s}
  network: {type: ethernet, speed: 200 Gb/s, nics_per_node: 1}
  sources: [scaling-book, gpuhunt]

trn1-16:
  name: 2D torus instance
  slots: 16
  interconnect: torus
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 64, memory: 512 GiB, memory_bandwidth: 400 GB/s, storage: 7 GB/s}
  network: {type: efa, speed: 100 Gb/s, nics_per_node: 8}
  sources: [neuron]

trn2-16:
  name: 2D torus instance
  slots: 16
  largest: 64
  interconnect: torus
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 96, memory: 2 TiB, memory_bandwidth: 600 GB/s, storage: 7 GB/s}
  network: {type: efa, speed: 200 Gb/s, nics_per_node: 16}
  sources: [neuron]

inf2-12:
  name: ring instance
  slots: 12
  interconnect: torus
  pcie: {gpus_per_switch: 1, sockets: 2}
  host: {cpu_cores: 96, memory: 768 GiB, memory_bandwidth: 400 GB/s, storage: 2 GB/s}
  network: {type: ethernet, speed: 100 Gb/s, nics_per_node: 1}

macbook:
  name: laptop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 20 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 16, memory: 128 GiB, memory_bandwidth: 409.6 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 1 Gb/s, nics_per_node: 1}
  sources: [m3-max]

mac-studio:
  name: desktop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 60 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 32, memory: 512 GiB, memory_bandwidth: 819 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}
  sources: [m3-ultra]

mac-m2-ultra:
  name: desktop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 60 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 24, memory: 192 GiB, memory_bandwidth: 800 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

mac-m4:
  name: desktop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 20 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 10, memory: 32 GiB, memory_bandwidth: 120 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

mac-m4-pro:
  name: desktop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 30 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 14, memory: 64 GiB, memory_bandwidth: 273 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

mac-m4-max:
  name: desktop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 40 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 16, memory: 128 GiB, memory_bandwidth: 546 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 10 Gb/s, nics_per_node: 1}

dgx-spark:
  name: desktop
  slots: 1
  rest_price: 0  # in the price of the device
  rest_power: 60 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 20, memory: 128 GiB, memory_bandwidth: 273 GB/s, storage: 7 GB/s}
  network: {type: roce, speed: 200 Gb/s, nics_per_node: 1}
  sources: [spark-specs]

epyc-socket:
  name: one-socket server
  slots: 1
  rest_price: 8000
  rest_power: 250 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 96, memory: 768 GiB, memory_bandwidth: 461 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 25 Gb/s, nics_per_node: 1}
  sources: [epyc-9654]

xeon-socket:
  name: one-socket server
  slots: 1
  rest_price: 9000
  rest_power: 250 W
  interconnect: pcie
  pcie: {gpus_per_switch: 1, sockets: 1}
  host: {cpu_cores: 56, memory: 1 TiB, memory_bandwidth: 307 GB/s, storage: 7 GB/s}
  network: {type: ethernet, speed: 25 Gb/s, nics_per_node: 1}
  sources: [basepod]
