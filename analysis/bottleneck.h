/* What holds a job back, in one sentence. */
#ifndef ANALYSIS_BOTTLENECK_H
#define ANALYSIS_BOTTLENECK_H

#include "analysis/result.h"

/* ACCOUNT_COMPUTE when little of the critical path is anything else; otherwise its largest other part. */
Account bottleneck_account(const Result *result);
const char *bottleneck_sentence(Arena *arena, const Result *result);

#endif
