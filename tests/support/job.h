/* Jobs and their results from scenario text, for tests. */
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include "analysis/run/result.h"
#include "tests/support/check.h"

/* A `software` section whose host costs nothing and whose fitted factors are all 1. `more` adds keys to it.
 */
const char *ideal_software(Arena *arena, const char *stack, const char *more);
/* Each fails the test on an error. The plan and the micro-batch must be written out. */
Scenario *scenario_of(Arena *arena, const char *text);
Simulation *prepared_of(Arena *arena, const char *text);
Result *result_of(Arena *arena, const char *text);

#endif
