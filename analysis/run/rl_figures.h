/* What a result says of an actor-learner loop. Its samples are environment steps. */
#ifndef ANALYSIS_RUN_RL_FIGURES_H
#define ANALYSIS_RUN_RL_FIGURES_H

#include "models/simulation/simulation.h"

/* The same job on the same GPUs, divided in another way or given other cores. */
typedef struct {
    int actor_gpus; /* as in RlSpec */
    int cpu_cores;  /* in each node that steps environments */
    double env_steps_per_s;
    bool fits;
} RlSplit;

typedef ARRAY(RlSplit) RlSplits;

typedef struct {
    int acting_gpus, learning_gpus; /* a shared GPU is among both */
    int groups;                     /* of each actor */
    double env_cores;               /* in all the nodes that step environments */
    /* Shares of the time; NAN where there are none. */
    double acting_gpus_busy, learning_gpus_busy, env_cores_busy;
    /* Only after result_add_rl_splits. The second list is for the best of the first. */
    RlSplits gpu_splits, core_counts;
    RlSplit best;
} RlFigures;

#endif
