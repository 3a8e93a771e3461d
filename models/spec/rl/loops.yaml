# What an actor-learner loop's own code costs on a server's core: for all stacks, and then for single ones.
# spec.c says what each constant means. `rigsim-fit rl` rewrites the numbers marked "time" from the published
# runs in docs/accuracy.md; the mark is followed by an estimate, and the factor by which that may be off.
all: # a loop written in Python, as in rl_games and CleanRL
  act_time: 1.379 ms # time: 1 ms x2
  advantage_time: 80 us # an estimate: eight small operators
  update_time: 2.579 ms # time: 2 ms x2
  agree_time: 1.159 ms # time: 0.5 ms x3
  copy_rate: 8 GB/s # an estimate: one thread's copy into pinned memory
  assembly_rate: 20 GB/s # an estimate: the steps are written into one buffer as they come
  core_flops: 20 GFLOP/s # an estimate: small fp32 batches with AVX2
xla: # each step of acting, and all the updates, are one compiled call on the device's one stream, as in Cleanba
  act_time: 1.757 ms # time: 1 ms x3
  advantage_time: 5 us # an estimate: one turn of a compiled loop
  update_time: 50 us # an estimate, likewise
  agree_time: 0 s
  assembly_rate: 2.594 GB/s # time: 4 GB/s x3
  updates_block_acting: true
