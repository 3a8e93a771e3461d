/* Fits the costs of an actor-learner loop's own code to published runs. */
#ifndef ANALYSIS_FIT_FIT_RL_H
#define ANALYSIS_FIT_FIT_RL_H

#include <stdio.h>

#include "sim/base/arena.h"

bool fit_rl(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);

#endif
