/* One result on the screen: the verdict, then the evidence, then the assumptions. */
#ifndef CLI_RESULT_SCREEN_H
#define CLI_RESULT_SCREEN_H

#include "analysis/result.h"

void print_verdict(Arena *arena, const Result *result);
void print_breakdown(Arena *arena, const Result *result);
void print_memory(Arena *arena, const Result *result);
/* The job as it was understood, its defaults and its notes. */
void print_assumptions(Arena *arena, const Result *result);

#endif
