/* A job's failures, checkpoints and restarts, simulated on a clock of seconds.
 *
 * The job trains for an interval and then pauses to write a checkpoint. A failure, which may come at any
 * time, loses the work since the last whole checkpoint and starts a restart, which may fail too. The times
 * between failures are exponential. Nothing happens between two failures that cannot be counted, so the cost
 * grows with the failures and not with the steps. */
#ifndef ANALYSIS_COST_FAILURES_H
#define ANALYSIS_COST_FAILURES_H

#include <stdint.h>

#include "sim/base/arena.h"

#define FAILURES_LEAST_GOODPUT 0.01

typedef struct {
    double work_s; /* without any loss; 0 for a job that never ends */
    double step_s;
    double mtbf_s; /* of the whole job */
    double restart_s, write_s;
    double interval_s; /* 0 for the best */
    uint64_t seed;
} FailureModel;

typedef struct {
    double goodput;                        /* work that is kept, over the time; the next three are the rest */
    double writing, repeating, restarting; /* shares of the time */
    double interval_s;                     /* in whole steps */
    double best_interval_s, best_goodput;
    double lucky, unlucky; /* the job's time over its mean, at the 5th and 95th percentile */
} Goodput;

/* False when the goodput is under FAILURES_LEAST_GOODPUT, so that the job would hardly advance. */
bool failures_simulate(Arena *arena, const FailureModel *model, Goodput *goodput);

#endif
