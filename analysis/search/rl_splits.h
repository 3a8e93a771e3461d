/* Which GPUs should act, and how many cores they need: each answer is a simulation of the whole loop. */
#ifndef ANALYSIS_SEARCH_RL_SPLITS_H
#define ANALYSIS_SEARCH_RL_SPLITS_H

#include "analysis/run/result.h"

/* Twice the cores are not worth having for less than this. */
#define RL_WORTHWHILE_GAIN 1.1

/* Fills in the splits of a result with an `rl` section, and does nothing to any other. */
bool result_add_rl_splits(Arena *arena, Result *result, int threads, Error *error);

#endif
