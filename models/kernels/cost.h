/* What one GPU kernel costs when it runs alone, host launch not included. */
#ifndef MODELS_KERNELS_COST_H
#define MODELS_KERNELS_COST_H

#include "topologies/device.h"

typedef struct {
    double seconds;
    double flops;        /* a multiply-add counts 2 */
    double bytes;        /* to and from device memory */
    double memory_bound; /* the share of `seconds` that waits for memory and not for arithmetic */
    double occupancy;    /* the share of the compute units that it keeps busy */
} KernelCost;

/* `batch` products of (m × k) by (k × n). */
typedef struct {
    double batch, m, n, k;
    Precision precision;
    double output_bytes; /* traffic for each result element; 8 when adding into fp32; 0 for one plain write */
    bool transposed;     /* the left operand is stored k × m, as in a weight gradient: m must align, not k */
} MatmulShape;

typedef enum {
    ATTENTION_UNFUSED,
    ATTENTION_FLASH1,
    ATTENTION_FLASH2,
    ATTENTION_FLASH3
} AttentionKernel;

/* One fused kernel. Unfused attention is matrix products and memory-bound kernels instead. */
typedef struct {
    AttentionKernel kernel;
    Precision precision;
    double batch, heads, kv_heads;
    double queries, keys; /* tokens */
    double head_dim, value_dim;
    double window; /* keys that a query sees at most; 0 for all */
    bool causal;
    bool dropout;
    bool backward;
} AttentionShape;

KernelCost matmul_cost(const Device *device, MatmulShape shape);
KernelCost attention_cost(const Device *device, AttentionShape shape);
/* A kernel that only streams `bytes`, reads and writes together. */
KernelCost memory_cost(const Device *device, double bytes);
/* The same in a generic kernel, whose index arithmetic can keep the compute units from filling the memory. */
KernelCost eager_memory_cost(const Device *device, double bytes);

/* The datasheet rate at which `precision` runs: that of the type standing in, if the device lacks it. */
double datasheet_flops_per_s(const Device *device, Precision precision);

/* The newest fused attention that the device runs, or ATTENTION_UNFUSED. */
AttentionKernel attention_newest(const Device *device);
/* Where it does not, a shape in fp8 runs in 16 bits. */
bool attention_takes_fp8(const Device *device, AttentionKernel kernel);

#endif
