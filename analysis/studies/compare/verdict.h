/* A comparison in words, and as JSON. */
#ifndef ANALYSIS_STUDIES_COMPARE_VERDICT_H
#define ANALYSIS_STUDIES_COMPARE_VERDICT_H

#include "analysis/studies/compare/comparison.h"

/* The headline, then what qualifies it. */
Strings comparison_verdict(Arena *arena, const Comparison *comparison);
/* The job that was compared; then a sentence for each change that matters, and one for all that do not. */
Strings comparison_remarks(Arena *arena, const Comparison *comparison);
/* A new reference: study_json with `verdict` and `what_if`. */
json_t *comparison_json(Arena *arena, const Comparison *comparison);

#endif
