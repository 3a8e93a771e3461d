/* What would cure a job that its input pipeline starves. */
#ifndef ANALYSIS_ANSWER_INPUT_CURE_H
#define ANALYSIS_ANSWER_INPUT_CURE_H

#include "analysis/run/result.h"

/* If cores or storage starve the job, simulates it with more, and adds what it needs to the bottleneck. */
bool result_add_input_cure(Arena *arena, Result *result, Error *error);

#endif
