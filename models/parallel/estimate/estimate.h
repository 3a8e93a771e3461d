/* Bounds on a plan's time and memory, and a guess at its time, in microseconds and not milliseconds. */
#ifndef MODELS_PARALLEL_ESTIMATE_ESTIMATE_H
#define MODELS_PARALLEL_ESTIMATE_ESTIMATE_H

#include "models/parallel/estimate/profile.h"

/* What is known of a plan before it is simulated. Times are of a step. */
typedef struct {
    double least_s;        /* no simulation is faster */
    double likely_s;       /* only for ordering */
    double least_fullness; /* of the fullest GPU's memory: above 1, it cannot fit */
    bool hopeless;         /* nor can it with a larger micro-batch */
} Estimate;

/* What holds for any chunks and sharding, from the profile alone. It is also hopeless when no larger
 * micro-batch can bring a step of the same batch within `of_interest_s`. */
Estimate estimate_pipeline(const Job *job, const Profile *profile, double of_interest_s);
/* `job` has the plan written out, and has passed plan_check. The times stay rough for a plan that cannot fit,
 * or whose passes alone take longer than `of_interest_s`. */
Estimate estimate_plan(Arena *arena, const Job *job, const StageSplit *split, double of_interest_s);

#endif
