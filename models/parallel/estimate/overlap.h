/* What kernels must lose to a layer's transfers that run beside them, from the first one's start to the join.
 *
 * A transfer holds part of the GPU for as long as it runs. Whenever that is, it either slows kernels, or the
 * join waits for it with no kernel left to run, which costs more. Times are in any one unit. */
#ifndef MODELS_PARALLEL_ESTIMATE_OVERLAP_H
#define MODELS_PARALLEL_ESTIMATE_OVERLAP_H

#include <math.h>

#include "sim/engine/program.h"

/* Well below the share that the engine always leaves to kernels. */
#define OVERLAP_MOST_HELD 0.5

/* Starts as {0}. */
typedef struct {
    bool open;
    double kernels_end;             /* were nothing beside them */
    double arithmetic, memory;      /* the transfers' times, weighted by the shares that they hold */
    double least_bound, most_bound; /* of the kernels' shares that are bound by memory */
} Overlap;

/* `now` is the main stream's clock. */
static inline void overlap_transfer(Overlap *overlap, double now, double time, double arithmetic_share,
                                    double memory_share) {
    if (!overlap->open) {
        *overlap = (Overlap){.open = true, .kernels_end = now, .least_bound = 1};
    }
    overlap->arithmetic += time * fmin(arithmetic_share, OVERLAP_MOST_HELD);
    overlap->memory += time * fmin(memory_share, OVERLAP_MOST_HELD);
}

static inline void overlap_kernels(Overlap *overlap, const Op *op, double time) {
    if (overlap->open && op->work_ps > 0) {
        overlap->kernels_end += time;
        overlap->least_bound = fmin(overlap->least_bound, op->memory_bound_ps / op->work_ps);
        overlap->most_bound = fmax(overlap->most_bound, op->memory_bound_ps / op->work_ps);
    }
}

/* The main stream's clock after the join, which is `now` without any loss. */
static inline double overlap_join(Overlap *overlap, double now) {
    if (!overlap->open) {
        return now;
    }
    overlap->open = false;
    double bound = overlap->memory < overlap->arithmetic ? overlap->most_bound : overlap->least_bound;
    return fmax(now, overlap->kernels_end + (1 - bound) * overlap->arithmetic + bound * overlap->memory);
}

#endif
