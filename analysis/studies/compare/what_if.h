/* Whether a verdict rests on a choice that the buyer may not have made yet. */
#ifndef ANALYSIS_STUDIES_COMPARE_WHAT_IF_H
#define ANALYSIS_STUDIES_COMPARE_WHAT_IF_H

#include "analysis/studies/compare/comparison.h"

/* Answers the leading offers of a judged comparison again, with a quarter and four times the batch, on
 * another stack, with and without a compiler, and each on its other usual wiring. */
bool comparison_try_changes(Arena *arena, const Workers *workers, Comparison *comparison, Error *error);
/* Whether the change puts another row first, unless it is too close to call either way. */
bool what_if_flips(const Comparison *comparison, const WhatIf *what_if, Measure measure);

#endif
