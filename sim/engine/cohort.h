/* One thread that stands for several members with jitter of their own, who all take part in its transfers.
 *
 * The thread keeps the time of whichever member is last, since that is who starts each transfer. The others
 * are only a lead each. Every member draws its own time for a task, and gives up as much of its lead as would
 * take it past something that all must wait for.
 *
 * Example: two members draw 9 and 11, so the task takes 11 and the leads are 2 and 0. They then draw 12 and
 * 9: the first ends 10 later than the thread stood and the second 9, so the task takes 10 and the leads are 0
 * and 1. */
#ifndef SIM_ENGINE_COHORT_H
#define SIM_ENGINE_COHORT_H

#include "sim/engine/random.h"

typedef struct {
    int members;
    double waited_ps; /* the thread's time for its last task, less the average member's */
    double leads_ps[];
} Cohort;

Cohort *cohort_new(Arena *arena, int members);
/* No member went on sooner than this long before the thread's present. */
void cohort_hold(Cohort *cohort, double before_ps);
/* The thread's time for a task of which each member takes `work_ps` times a log-normal factor. */
double cohort_work_ps(Cohort *cohort, gsl_rng *stream, double work_ps, double sigma);

#endif
