/* What holds a job back, in one sentence. */
#ifndef ANALYSIS_RUN_BOTTLENECK_H
#define ANALYSIS_RUN_BOTTLENECK_H

#include "analysis/run/result.h"

bool account_is_traffic(Account account);
/* The largest loss that is both on the critical path and waited for; ACCOUNT_COMPUTE when all are small. */
Account bottleneck_account(const Result *result);
const char *bottleneck_sentence(Arena *arena, const Result *result);

#endif
