# The job in the version-1 files beside this one.
model: {type: transformer, layers: 2, hidden: 1024, heads: 8, vocab: 1024}
cluster: 2xa100
training: {seq_len: 1024, global_batch: 2, micro_batch: 1}
parallel: {pipeline: 2}
software: {stack: megatron}
