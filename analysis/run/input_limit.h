/* Which stage of the input pipeline starves a job. */
#ifndef ANALYSIS_RUN_INPUT_LIMIT_H
#define ANALYSIS_RUN_INPUT_LIMIT_H

#include "analysis/run/result.h"

typedef enum {
    LIMIT_CORES,
    LIMIT_STORAGE,
    LIMIT_COPY
} InputLimit;

InputLimit input_limit(const Result *result);
SampleWork input_work(const Result *result);
/* The samples that the busiest node reads, at this step time. */
double node_samples_per_s(const Job *job, double step_s);
/* The time of a step in which the ranks that read samples wait for them. */
double input_wait_s(const Result *result);
/* For a result whose bottleneck is its input. */
const char *input_limit_sentence(Arena *arena, const Result *result);

#endif
