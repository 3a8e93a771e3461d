/* Every plan of a job's space, with its estimate. */
#ifndef ANALYSIS_SEARCH_LISTING_H
#define ANALYSIS_SEARCH_LISTING_H

#include "analysis/search/candidate.h"

/* In the same order at any thread count. Plans that leave a pinned key idle, or that the stack refuses
 * because of one, are listed only when all do. Unless `complete`, it leaves out the micro-batches past one
 * that is hopeless. */
bool listing_make(Arena *arena, const Job *job, int threads, bool complete, Candidates *candidates,
                  Error *error);

/* What it takes to list `count` plans, in the units of trial.h. */
double listing_work(Arena *arena, const Job *job, double count);
/* About how many there would be, at a small part of the cost. */
double listing_guess_count(Arena *arena, const Job *job);

#endif
