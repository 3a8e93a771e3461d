/* A result as `run --json` prints it. Each function returns a new reference. */
#ifndef ANALYSIS_REPORT_RESULT_JSON_H
#define ANALYSIS_REPORT_RESULT_JSON_H

#include "analysis/run/result.h"
#include "sim/base/json.h"

json_t *result_json(Arena *arena, const Result *result);

#endif
