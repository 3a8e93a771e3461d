/* A sweep or a scaling curve on the screen. */
#ifndef CLI_SCREENS_SWEEP_H
#define CLI_SCREENS_SWEEP_H

#include "analysis/studies/sweep/answer.h"

/* The verdict, the table, the points without an answer, and the assumptions. */
void print_sweep(Arena *arena, const SweepAnswer *answer, bool details);

#endif
