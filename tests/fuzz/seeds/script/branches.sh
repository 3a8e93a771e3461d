#!/bin/bash
#SBATCH --nodes=2 --gres=gpu:4
SIZE=${1:-7b}; TP=$((SLURM_NNODES > 1 ? 2 ** 2 : 1))
pick() { case "$1" in 1b|3b) echo 16;; *) expr 8 \* 4;; esac; }
ARGS=(--num-layers $(pick ${SIZE,,}) --hidden-size 1024 # wide
  "--seq-length $SEQ")
if [[ -d /data && ( $TP -gt 1 || -z "$X" ) ]]; then ARGS+=(--bf16); elif [ a = b ]; then exit 1; fi
for ((i = 0; i < 3; i++)); do N=${N%x}`echo $i`; done
while false; do break; done; for f in a $B; do continue; done
cat <<END > ds.json
{"train_batch_size": $TP}
END
A=1 srun -N 2 sh -c "torchrun --nproc_per_node 4 pretrain_gpt.py ${ARGS[@]} --moe-layer-freq '[0]*2'" 2>&1 | tee log
