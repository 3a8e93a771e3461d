/* The part of a sweep that goes on its page. */
#ifndef ANALYSIS_OUTPUT_PAGE_SWEEP_PAGE_H
#define ANALYSIS_OUTPUT_PAGE_SWEEP_PAGE_H

#include "analysis/studies/sweep/answer.h"

#define PAGE_MOST_POINTS 1000

/* The point that the charts pass through: the fastest, or else the first. */
int sweep_page_focus(const SweepAnswer *answer);
/* A new reference: the sweep's JSON. Of a large one it keeps every nth value of the longest axes, on a grid
 * through the focus, and puts null for the other values. */
json_t *sweep_page_json(const SweepAnswer *answer);
/* Adds the rows whose timelines tell most, with their full results: the fastest, the slowest and the ends. */
bool sweep_page_rows(Arena *arena, const SweepAnswer *answer, int threads, Study *study, Error *error);

#endif
