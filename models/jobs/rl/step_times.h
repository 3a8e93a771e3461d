/* How long a batch of environments takes when all must finish: the time of its slowest core.
 *
 * Each environment's time is drawn (log-normal steps, and resets at random), and the next one goes to the
 * first core that is free. That is done for a table of batches beforehand, and the engine draws from the
 * table, so a step costs one event however many environments it has. */
#ifndef MODELS_JOBS_RL_STEP_TIMES_H
#define MODELS_JOBS_RL_STEP_TIMES_H

#include "models/spec/rl/environment.h"
#include "sim/engine/program.h"

typedef struct {
    int envs, cores;
    int steps;       /* that each environment takes before they wait for each other */
    double policy_s; /* of the core's time in each step, besides the environment's */
    double serial_s; /* before any of them starts */
} EnvironmentBatch;

typedef struct {
    double mean_s;
    const Variation *variation; /* with a mean of 1; NULL when nothing is random */
} StepTimes;

StepTimes step_times_draw(Arena *arena, const RlEnvironment *environment, EnvironmentBatch batch,
                          uint64_t seed);

#endif
