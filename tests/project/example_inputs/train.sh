#!/bin/sh
torchrun --nproc_per_node 8 --nnodes 1 pretrain_gpt.py \
    --num-layers 24 --hidden-size 2048 --num-attention-heads 16 --seq-length 2048 \
    --micro-batch-size 2 --global-batch-size 64 --tensor-model-parallel-size 2 --bf16
