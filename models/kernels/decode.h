/* The kernels of an inference engine that training has no use for. */
#ifndef MODELS_KERNELS_DECODE_H
#define MODELS_KERNELS_DECODE_H

#include "models/kernels/cost.h"

/* A product's right operand as an engine keeps it. */
typedef struct {
    double bytes; /* of each weight, with its share of the scales */
    double
        unpacking_bytes; /* moved for each weight to widen it, before a product too tall for vector kernels */
    double unit_bytes_per_s; /* the most that one compute unit streams in a vector kernel */
    double arithmetic_time;  /* over that of a training library's product */
    double memory_time;      /* likewise */
} StoredWeights;

/* One new token of each sequence attends to all that the sequence has cached. */
typedef struct {
    double heads, kv_heads;
    double head_dim, value_dim;
    double key_bytes; /* read for each cached token, values included */
    double unit_bytes_per_s;
} DecodeAttention;

KernelCost stored_matmul_cost(const Device *device, MatmulShape shape, const StoredWeights *weights);
/* For one cached token, without the kernel's floor. The keys are split over the compute units, so the time is
 * in proportion to the cached tokens however few the sequences are. */
KernelCost decode_attention_cost(const Device *device, DecodeAttention shape);

#endif
