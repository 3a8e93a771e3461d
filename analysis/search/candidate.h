/* A plan as a search handles it: small enough to keep by the hundred thousand. */
#ifndef ANALYSIS_SEARCH_CANDIDATE_H
#define ANALYSIS_SEARCH_CANDIDATE_H

#include "models/parallel/estimate/estimate.h"

/* All that a search may choose. */
typedef struct {
    int data, tensor, pipeline, context, expert;
    int sequence, context_exchange, schedule, chunks, zero, shard_group;
    int micro_batch, recompute;
    int actor_gpus, generator_tensor; /* of language-model RL; 0 leaves the job's own */
} Plan;

typedef struct {
    Plan plan;
    int samples;    /* in a step */
    int order;      /* of listing, which breaks ties: simpler plans come first */
    int objections; /* of its stack, to the keys that the job pins */
    bool rehearsed; /* its estimate has been tightened */
    Estimate estimate;
} Candidate;

typedef ARRAY(Candidate) Candidates;

/* Writes the plan out in the job, which plan_check must see next. */
void plan_apply(const Plan *plan, Job *job);

#endif
