# A made-up measurement, for the examples in the help.
cluster: 8xa100
model: gpt2-large
training: {global_batch: 256, micro_batch: 8}
parallel: {zero: 0}
measured: {step_time: 1318 ms}
