/* What one result means, in whole sentences. */
#ifndef ANALYSIS_REPORT_RESULT_VERDICT_H
#define ANALYSIS_REPORT_RESULT_VERDICT_H

#include "analysis/cost/range.h"
#include "analysis/run/result.h"

/* Whether it fits and how fast it is; then the bottleneck and the plan. */
Strings result_verdict(Arena *arena, const Result *result);
/* Its scaling efficiency; NAN where that would only mirror the load. */
double scaling_to_show(const Result *result);
/* Why the scaling efficiency is above 100%; NULL when it is not. */
const char *scaling_remark(Arena *arena, const Result *result);
/* Why its range is notably wider than usual, as a clause; NULL when it is not. */
const char *weak_evidence_text(Arena *arena, const Range *range);
/* What the faults cost; none for a healthy cluster. */
Strings faults_verdict(Arena *arena, const Result *result);

#endif
