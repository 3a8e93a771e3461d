/* A lower bound on a step's time from the very programs and flows that the engine would run, at a small part
 * of its cost.
 *
 * Each op starts as soon as its host, its stream and its peers allow, and runs as if it were alone. So the
 * bound knows bubbles, sends, slow groups and the host, and leaves out only how tasks of different layers
 * slow each other. Nor can a step be shorter than its busiest link's traffic. */
#ifndef MODELS_PARALLEL_ESTIMATE_REHEARSAL_H
#define MODELS_PARALLEL_ESTIMATE_REHEARSAL_H

#include "models/workforce/fold.h"

typedef struct {
    double least_s;
    double likely_s; /* only for ordering */
    double ops;      /* that it walked */
} Rehearsal;

/* For a training step, which starts with every rank idle. */
Rehearsal rehearse(Arena *arena, const Workforce *workforce, const World *world);

#endif
