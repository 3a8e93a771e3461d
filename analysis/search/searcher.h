/* The work of a search with bounds: search.c lists the plans, and searcher.c chooses among them. */
#ifndef ANALYSIS_SEARCH_SEARCHER_H
#define ANALYSIS_SEARCH_SEARCHER_H

#include "analysis/search/search.h"

typedef struct {
    Arena *kept;
    const Job *job; /* for trials */
    SearchOptions options;
    Candidates all;
    Candidate **queue;
    int queued;
    double most_fullness;  /* of those that the scan in hand may choose */
    Estimate *findings;    /* of that scan, for each in the queue */
    const Result **trials; /* likewise, with keeps_trials */
    bool only_rehearses;
    Search *search;
} Searcher;

/* Fills in the search from `all`. It is left without plans when none can be built. */
bool searcher_choose(Arena *arena, Searcher *searcher, Error *error);

#endif
