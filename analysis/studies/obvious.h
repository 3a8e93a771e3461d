/* The plans that most people would try first, and why each is not the best. */
#ifndef ANALYSIS_STUDIES_OBVIOUS_H
#define ANALYSIS_STUDIES_OBVIOUS_H

#include "analysis/search/candidate.h"
#include "analysis/studies/study.h"

/* Adds a point for each that the scenario's pinned keys allow and that `best` is not one of. Whatever the
 * plan's name leaves open is still searched, so that it loses fairly. */
void obvious_add(Arena *arena, const Scenario *scenario, const Plan *best, Study *study);
/* A clause: "3% slower: 1.2 s more of tensor-parallel traffic". */
const char *why_it_loses(Arena *arena, const StudyPoint *point, const Result *best);

#endif
