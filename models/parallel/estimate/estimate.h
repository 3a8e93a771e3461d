/* Bounds on a plan's time and memory, and a guess at its time, in microseconds and not milliseconds.
 *
 * Each distinct layer is lowered as for a simulation and timed along its longest path, with nothing in its
 * way. What a simulation adds (contention, the host's delays, the kernels between layers) can only slow it.
 */
#ifndef MODELS_PARALLEL_ESTIMATE_ESTIMATE_H
#define MODELS_PARALLEL_ESTIMATE_ESTIMATE_H

#include "models/parallel/estimate/transfer_times.h"
#include "models/parallel/step/stage.h"

/* What is known of a plan before it is simulated. Times are of a step. */
typedef struct {
    double least_s;        /* no simulation is faster */
    double likely_s;       /* only for ordering */
    double least_fullness; /* of the fullest GPU's memory: above 1, it cannot fit */
    bool hopeless;         /* nor can it with a larger micro-batch */
} Estimate;

/* A bound is lowered by this factor, since the engine rounds times to picoseconds and loads to floats. */
#define ESTIMATE_MARGIN (1 - 1e-5)

/* Of some consecutive layers, for one micro-batch. */
typedef struct {
    double path_s[PASS_COUNT];
    double host_s;
    double crowded_s; /* that kernels lose to the collectives beside them */
    double saved_bytes;
} LayerCosts;

/* The layers of one split, micro-batch and recomputation, which many plans share. */
typedef struct {
    TransferTimes *times;
    DeviceModel *model;
    /* For each layer and the end, the sum of the layers before it: on the best placed rank, and on one whose
     * groups straddle nodes worst. */
    const LayerCosts *before, *slow_before;
    int slow_rank;
    double turning_bytes; /* that the last layer adds at the start of its backward pass */
} Profile;

/* A profile split into stages and chunks, which the plans with any ZeRO stage share. */
typedef struct StageCosts StageCosts;
typedef struct {
    const Profile *profile;
    Pipeline pipeline;
    const int *boundaries;
    StageCosts *stages; /* the ends, and those likely to be slowest and fullest */
    int stage_count;
    double first_send_s, mean_send_s, slowest_send_s;
} StageSplit;

/* In each function `job` has the plan written out, and has passed plan_check. */
Profile estimate_profile(Arena *arena, const Job *job, TransferTimes *times);
/* The layers that a pipeline deals out. */
int profile_layers(const Profile *profile);
StageSplit estimate_split(Arena *arena, const Job *job, const Profile *profile);
/* The times are left at 0 when it cannot fit. */
Estimate estimate_plan(Arena *arena, const Job *job, const StageSplit *split);

#endif
