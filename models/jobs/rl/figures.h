/* What a result says of an actor-learner loop. Its samples are environment steps. */
#ifndef MODELS_JOBS_RL_FIGURES_H
#define MODELS_JOBS_RL_FIGURES_H

#include "models/simulation/kind.h"

/* Twice the cores are not worth having for less than this. */
#define RL_WORTHWHILE_GAIN 1.1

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
    /* Only after rl_explore. The second list is for the best of the first. */
    RlSplits gpu_splits, core_counts;
    RlSplit best;
} RlFigures;

static inline RlFigures *figures_of(const Measures *measures) {
    return measures->details;
}

/* As in a JobKind. */
bool rl_measure(Arena *arena, const Simulation *simulation, Measures *measures, Error *error);
bool rl_explore(Arena *arena, const Job *job, int threads, Measures *measures, Notes *notes, Error *error);
json_t *rl_json(const Job *job, const Measures *measures);
Panels rl_panels(Arena *arena, const Job *job, const Measures *measures);

#endif
