/* A result as `run --json` prints it. Each function returns a new reference. */
#ifndef ANALYSIS_RESULT_JSON_H
#define ANALYSIS_RESULT_JSON_H

#include "analysis/result.h"

json_t *result_json(Arena *arena, const Result *result);
/* null when it is not finite, which stands for unknown. */
json_t *number_json(double value);
/* The same, as a whole number. */
json_t *count_json(double value);
json_t *sentences_json(const Notes *sentences);

#endif
