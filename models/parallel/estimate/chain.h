/* A world to rehearse in without folding, which takes long on a large cluster: the first rank of each stage,
 * with its own groups' transfers. It knows no links, and no rank that is worse placed. */
#ifndef MODELS_PARALLEL_ESTIMATE_CHAIN_H
#define MODELS_PARALLEL_ESTIMATE_CHAIN_H

#include "models/spec/job.h"
#include "models/workforce/workforce.h"
#include "sim/engine/engine.h"

/* For the workforce of a training step. */
bool chain_world(Arena *arena, const Job *job, const Workforce *workforce, World *world, Error *error);

#endif
