/* The plans of a job's space, with their estimates. */
#ifndef ANALYSIS_SEARCH_LISTING_H
#define ANALYSIS_SEARCH_LISTING_H

#include "analysis/search/candidate.h"

typedef enum {
    LIST_COMPLETE,
    LIST_HOPEFUL,   /* without the micro-batches past one that is hopeless */
    LIST_PROMISING, /* also without the plans that cannot fit, or come near the best guess */
} Breadth;

typedef struct {
    Candidates plans;
    double horizon_s; /* for a sample: no plan that fits in less was left out. INFINITY when none was */
} Listed;

/* The same plans in the same order at any thread count. Those that leave a pinned key idle, or that the stack
 * refuses because of one, are listed only when all do. */
bool listing_make(Arena *arena, const Job *job, int threads, Breadth breadth, Listed *listed, Error *error);

/* About what it takes, in the units of trial.h. */
double listing_work(Arena *arena, const Job *job);

#endif
