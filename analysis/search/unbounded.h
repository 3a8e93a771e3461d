/* The plan search for a kind of job that has no bounds. Its space is small, so the whole job is simulated for
 * each layout. */
#ifndef ANALYSIS_SEARCH_UNBOUNDED_H
#define ANALYSIS_SEARCH_UNBOUNDED_H

#include "analysis/search/search.h"

/* What search_plans does for such a job. */
bool search_unbounded(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error);

#endif
