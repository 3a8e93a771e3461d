/* The parts of a result that differ for an actor-learner loop. */
#ifndef ANALYSIS_RUN_RL_MEASURE_H
#define ANALYSIS_RUN_RL_MEASURE_H

#include <jansson.h>

#include "analysis/run/result.h"

/* Completes a result that has been measured as training is. */
void rl_measure(const Simulation *simulation, Result *result);
const char *rl_bottleneck_sentence(Arena *arena, const Result *result);
/* Turns a job that has been given one GPU into that GPU's share of the loop that had `gpus`. */
void rl_take_share(Job *job, int gpus);
/* A new reference; null for a job without an `rl` section. */
json_t *rl_json(const Result *result);

#endif
