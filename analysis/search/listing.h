/* Every plan of a job's space, with its estimate. */
#ifndef ANALYSIS_SEARCH_LISTING_H
#define ANALYSIS_SEARCH_LISTING_H

#include "analysis/search/candidate.h"

/* In the same order at any thread count. Unless `complete`, it leaves out the micro-batches past one that
 * is hopeless. */
bool listing_make(Arena *arena, const Job *job, int threads, bool complete, Candidates *candidates,
                  Error *error);

#endif
