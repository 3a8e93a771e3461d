/* The jobs that a comparison runs on each cluster: the scenario's own, or its `workloads`. */
#ifndef ANALYSIS_STUDIES_COMPARE_WORKLOADS_H
#define ANALYSIS_STUDIES_COMPARE_WORKLOADS_H

#include "scenarios/reader/scenario.h"

#define WORKLOADS_LIMIT 32

typedef struct {
    const char *name;     /* NULL for the scenario's own job */
    double share;         /* of the machine's time; 0 when the job's length is what counts */
    const Node *document; /* a whole scenario, with all the clusters */
} Workload;

typedef ARRAY(Workload) Workloads;

/* Each workload's keys go over those of `document`. The shares are scaled to add up to 1. */
bool workloads_read(Arena *arena, const Node *document, Workloads *workloads, Error *error);
/* Sets `key` in every one. */
bool workloads_set(Arena *arena, Workloads *workloads, const char *key, const Node *value, Error *error);
/* The first cluster's scenario for each workload, then the second's, and so on. */
bool workloads_scenarios(Arena *arena, const Workloads *workloads, Scenarios *scenarios, Error *error);

static inline bool workloads_are_mix(const Workloads *workloads) {
    return workloads->items[0].name != NULL;
}

static inline bool workloads_by_share(const Workloads *workloads) {
    return workloads->items[0].share > 0;
}

#endif
