/* What a model's layers cost under one split, and how a pipeline deals them out.
 *
 * Each distinct layer is lowered as for a simulation and timed along its longest path. What a simulation adds
 * (other traffic, the host's delays, the kernels between layers) can only slow it. */
#ifndef MODELS_PARALLEL_ESTIMATE_PROFILE_H
#define MODELS_PARALLEL_ESTIMATE_PROFILE_H

#include <math.h>

#include "models/parallel/estimate/transfer_times.h"
#include "models/parallel/step/stage.h"

/* A bound is lowered by this factor, since the engine rounds times to picoseconds and loads to floats. */
#define ESTIMATE_MARGIN (1 - 1e-5)
/* For guesses alone, which only order the plans. */
#define CONTENTION 0.4

/* Of some consecutive layers, for one micro-batch. */
typedef struct {
    double path_s[PASS_COUNT];
    double host_s;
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

/* One stage, for one micro-batch. */
typedef struct {
    int index;
    LayerRun weights;
    LayerCosts costs; /* of all its chunks */
    int layers;
    double ramp_s;     /* in which the first micro-batch reaches it, and the last goes back */
    double held_bytes; /* of activations, when its first backward pass starts */
    int held_passes;
} StageCosts;

/* A profile split into stages and chunks, which plans that differ only in sharding share. */
typedef struct {
    const Profile *profile;
    Pipeline pipeline;
    const int *boundaries;
    StageCosts *stages; /* the ends, and those likely to be slowest and fullest */
    int stage_count;
    double first_send_s; /* from the first stage, which is the quickest */
    double mean_send_s;
    double sending_s; /* that some stream or link needs for the sends of one micro-batch */
} StageSplit;

/* In each function `job` has the plan written out, and has passed plan_check. */
Profile estimate_profile(Arena *arena, const Job *job, TransferTimes *times);
/* The layers that a pipeline deals out. */
int profile_layers(const Profile *profile);
StageSplit estimate_split(Arena *arena, const Job *job, const Profile *profile);
/* The longest path through a block without calls, on `rank`. */
double block_path_s(TransferTimes *times, const Workforce *workforce, const Block *block, int rank);

static inline bool stages_straddle(const Job *job) {
    int ranks = job_stage_ranks(job), per_node = job->cluster.gpus_per_node;
    return ranks % per_node != 0 && per_node % ranks != 0;
}

/* A guess at work that takes `path` when nothing is in its way, and keeps its busiest link for `link`. */
static inline double estimate_contended(double path, double link) {
    double most = fmax(path, link);
    return most > 0 ? most + CONTENTION * fmin(path, link) * link / most : 0;
}

static inline double all_passes_s(const LayerCosts *costs) {
    return costs->path_s[PASS_FORWARD] + costs->path_s[PASS_BACKWARD] + costs->path_s[PASS_WEIGHTS];
}

#endif
