/* The best few machines in the catalogue for a job, within a budget or a deadline.
 *
 * Each card and each system is a family of sizes. One GPU's kernels alone bound what any size can do, so the
 * families are simulated in the order of their bounds, until none of the rest can reach the list. */
#ifndef ANALYSIS_STUDIES_COMPARE_SHORTLIST_H
#define ANALYSIS_STUDIES_COMPARE_SHORTLIST_H

#include "analysis/studies/compare/comparison.h"

#define SHORTLIST_ROWS 6

/* `document` has no cluster, or only loose keys that suit any. Appends the best size of
 * each of the best families to the comparison's study. A winner that may miss the deadline is joined by a
 * larger size that will not. When nothing keeps the limits, it appends the nearest.
 */
bool shortlist_add(Arena *arena, const Node *document, const Workers *workers, Comparison *comparison,
                   Error *error);
/* Orders the rows: those that keep the limits first, each kind from its best. */
void shortlist_sort(Comparison *comparison);

#endif
