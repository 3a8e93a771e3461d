/* What a sweep's verdict must not be read without: searches that ran out of work, rows that cannot keep up,
 * defaults that moved with a key, and what an oversubscribed network was taken to do. */
#ifndef ANALYSIS_STUDIES_SWEEP_PROVISOS_H
#define ANALYSIS_STUDIES_SWEEP_PROVISOS_H

#include "analysis/studies/sweep/answer.h"

/* Adds to the verdict. `chosen` is the row that it is mostly about. */
bool sweep_add_provisos(Arena *arena, SweepAnswer *answer, const SweepRow *chosen, Error *error);

#endif
