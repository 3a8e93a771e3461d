/* The whole job's part of a result's JSON. */
#ifndef ANALYSIS_REPORT_PROJECTION_JSON_H
#define ANALYSIS_REPORT_PROJECTION_JSON_H

#include "analysis/run/result.h"

/* A new reference: an object with `job`, `range`, `power`, `cost`, `reliability` and `faults`. Each is null
 * when it does not apply. `result` may be NULL. */
json_t *projection_json(const Result *result);

#endif
