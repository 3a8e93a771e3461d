/* What a device achieves of its datasheet figures. catalog/efficiency.yaml holds one profile for
 * each measured device, and docs/mechanisms.md the models that use the constants. */
#ifndef TOPOLOGIES_EFFICIENCY_H
#define TOPOLOGIES_EFFICIENCY_H

#include "sim/document/keys.h"

#define EFFICIENCY_FILE "topologies/catalog/efficiency.yaml"

/* One generation of fused attention. The rates are shares of the datasheet's, on long sequences
 * with heads of 128. */
typedef struct {
    double forward, backward;
    double setup_keys;    /* starting and finishing a block of queries takes as long as this many keys */
    double softmax_share; /* of the time for one score, the part that does not grow with the head */
    double dropout_cost;  /* added to the time for one score, as a share of it */
} FlashEfficiency;

typedef struct {
    Origin origin;
    const char *source;
    double sustained_clock; /* arithmetic rate in hours of training, over that in a long benchmark */
    double clock_headroom;  /* the arithmetic rate gained as memory-bound kernels take over all of the time */
    double speed_spread;    /* between GPUs of one kind */
    double kernel_floor_s;
    double memory;       /* share of the datasheet's bandwidth */
    double narrow_clock; /* a further factor on sustained_clock for FP8 and FP4 products */
    double eager_unit_bytes_per_s;
    double knee; /* exponent of the norm that joins arithmetic time and memory time */

    double matmul_fp32, matmul_tf32, matmul_16bit, matmul_fp8, matmul_fp4; /* shares of the datasheet */
    double setup_depth, fp32_setup_depth; /* starting and finishing a tile, in steps along k */
    double small_tile_cost;
    double wave_rounding;
    int smallest_tile;
    double misaligned_rate, odd_rate;

    int attention_generation; /* 0 for none */
    FlashEfficiency flash1, flash2, flash3;
    double attention_tail;
    double fp8_attention_forward, fp8_attention_backward; /* rates over those of flash3 in 16 bits */

    double power_half_rate, power_steepness, power_memory_share;
} Efficiency;

extern const KeyTable efficiency_keys;

/* Fills `efficiency` from the named profile. */
bool efficiency_load(Arena *arena, const char *profile, Efficiency *efficiency, Error *error);
/* The same from `profiles`, a tree laid out as EFFICIENCY_FILE. */
bool efficiency_read(Arena *arena, const Node *profiles, const char *profile, Efficiency *efficiency,
                     Error *error);

#endif
