/* The screen's part on an actor-learner loop. */
#ifndef CLI_RL_SCREEN_H
#define CLI_RL_SCREEN_H

#include "analysis/result.h"

/* How busy the GPUs and cores are, and their best split. Nothing for a job without an `rl` section. */
void print_rl(Arena *arena, const Result *result);

#endif
