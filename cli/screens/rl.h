/* The screen's part on an actor-learner loop. */
#ifndef CLI_SCREENS_RL_H
#define CLI_SCREENS_RL_H

#include "analysis/run/result.h"

/* How busy the GPUs and cores are, and their best split. Nothing for a job without an `rl` section. */
void print_rl(Arena *arena, const Result *result);

#endif
