# A made-up measurement, for the examples in the help.
cluster: {gpu: a100, nodes: 4, network: {speed: 100 Gb/s, nics_per_node: 1}}
model: gpt2-large
training: {global_batch: 64, micro_batch: 2}
parallel: {zero: 0}
measured: {step_time: 1093 ms}
