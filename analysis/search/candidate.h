/* A plan as a search handles it: small enough to keep by the hundred thousand. */
#ifndef ANALYSIS_SEARCH_CANDIDATE_H
#define ANALYSIS_SEARCH_CANDIDATE_H

#include "models/parallel/estimate/estimate.h"

/* All that a search may choose. */
typedef struct {
    int data, tensor, pipeline, context, expert;
    int sequence, context_exchange, schedule, chunks, zero, shard_group;
    int micro_batch, recompute;
} Plan;

typedef struct {
    Plan plan;
    int samples; /* in a step */
    int order;   /* of listing, which breaks ties: simpler plans come first */
    Estimate estimate;
} Candidate;

typedef ARRAY(Candidate) Candidates;

/* Writes the plan out in the job, which plan_check must see next. */
void plan_apply(const Plan *plan, Job *job);

#endif
