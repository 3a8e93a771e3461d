/* Finds the few least values in a list whose items are dear to measure but have cheap lower bounds.
 *
 * It is defined in order: an item is skipped when its bound cannot beat those before it, and the scan ends
 * when its work is spent. Threads measure ahead of that order, and what the order would have skipped is
 * thrown away, so the outcome does not depend on them. */
#ifndef ANALYSIS_SEARCH_SCAN_H
#define ANALYSIS_SEARCH_SCAN_H

#include "sim/base/workers.h"

/* A measurement has three parts, each dearer than the one before. It may stop after a bound that is not below
 * the value to beat. */
typedef struct {
    double bound, bound_work; /* INFINITY for an item that is of no use */
    double closer_bound, closer_work;
    double value, value_work;
} Measurement;

typedef struct {
    int count;
    const double *bounds;
    /* Once `exact_work` is spent, an item must promise to win by its share here. May be NULL. */
    const double *tolerances;
    /* Leaving an ERROR_SYSTEM in `error` fails the scan; any other error is the item's own. */
    Measurement (*measure)(const WorkItem *item, void *context, double to_beat, Error *error);
    void *context;
    Arena *kept; /* receives what the items keep */
    int keep;
    double to_beat; /* from the start; 0 for nothing */
    double exact_work;
    double most_work; /* it goes on for its first value, within some multiple of this */
    int threads;
} Scan;

typedef struct {
    ARRAY(int) best;     /* indices, the least value first */
    double *values;      /* for each item; INFINITY for one that has none */
    bool *measured;      /* for each item, whether at least the first part was taken */
    int valued;          /* how many have a value */
    double least_unseen; /* the least bound among the others; INFINITY for none */
    double work;
} ScanOutcome;

bool scan_run(Arena *arena, const Scan *scan, ScanOutcome *outcome, Error *error);

#endif
