/* Which stage of the input pipeline starves a job, and what would cure it. */
#ifndef ANALYSIS_INPUT_LIMIT_H
#define ANALYSIS_INPUT_LIMIT_H

#include "analysis/result.h"

/* The time of a step in which the ranks that read samples wait for them. */
double input_wait_s(const Result *result);
/* For a result whose bottleneck is its input. */
const char *input_limit_sentence(Arena *arena, const Result *result);
/* If cores or storage starve the job, simulates it with more, and adds what it needs to the bottleneck. */
bool result_add_input_cure(Arena *arena, Result *result, Error *error);

#endif
