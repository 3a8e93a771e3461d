/* A comparison in words, and as JSON. */
#ifndef ANALYSIS_STUDIES_COMPARE_VERDICT_H
#define ANALYSIS_STUDIES_COMPARE_VERDICT_H

#include "analysis/studies/compare/comparison.h"

/* A smaller difference prints as 0%. */
#define LEAST_SAVING 0.005

/* The headline, then what qualifies it. */
Strings comparison_verdict(Arena *arena, const Comparison *comparison);
/* The job that was compared; then what would flip the verdict. Only with `all`, what would not. */
Strings comparison_remarks(Arena *arena, const Comparison *comparison, bool all);
/* A new reference: study_json with `verdict`, `ranking` and `what_if`. */
json_t *comparison_json(Arena *arena, const Comparison *comparison);

/* "to rent" */
const char *cost_phrase(const Comparison *comparison, Measure measure);

static inline const char *offer_label(const Comparison *comparison, int offer) {
    return comparison->offers.items[offer].label;
}

#endif
