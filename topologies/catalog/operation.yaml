# What it takes to own and run a cluster. `economics` and `reliability` are the defaults of those sections of a
# scenario. A figure with a source in sources.yaml names it; the others are estimates, to be replaced by a quotation.

economics:
  basis: on-demand
  reserved_discount: 30%
  spot_discount: 60%
  bridge_price: 200
  electricity_price: 0.12
  pue: 1.58                # the industry's average in 2023 [pue-uptime]
  voltage: 230
  lifetime: 4 years
  utilisation: 70%
  maintenance: 5%
  resale: 10%

reliability:
  gpu_mtbf: 50700 h        # Llama 3 405B: 16,384 GPUs, 54 days, 419 interruptions [llama3-dcd]
  restart: 10 min          # 5 to 20 minutes on Meta's research clusters [meta-rel]

# Shares of the rated power. An A100 reaches its rating in a matrix product, and an A40 and a V100 average 89% and
# 91% of it on BERT [zeus], which is what these give for seven parts arithmetic to three of memory traffic.
power:
  arithmetic: 1.0
  memory: 0.67
  waiting: 0.2
  host: 0.48               # an 8× H200 server draws 2.2 kW beside its GPUs [mlperf-infer], of a rated 4.6 kW
  port: 5 W                # a switch port with its optics, and
  port_per_100_gbit: 5 W   # so much more for each 100 Gb/s
