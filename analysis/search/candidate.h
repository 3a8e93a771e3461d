/* A plan as a search handles it: small enough to keep by the hundred thousand. */
#ifndef ANALYSIS_SEARCH_CANDIDATE_H
#define ANALYSIS_SEARCH_CANDIDATE_H

#include "models/job.h"

/* All that a search may choose. */
typedef struct {
    int data, tensor, pipeline, context, expert;
    int sequence, context_exchange, schedule, chunks, zero, shard_group;
    int micro_batch, recompute;
} Plan;

/* What is known of a plan before it is simulated. Times are of a step. */
typedef struct {
    double least_s;    /* no simulation is faster */
    double likely_s;   /* only for ordering */
    double pipeline_s; /* the part of both that the passes take, bubbles included */
    double update_s;   /* the part that follows them */
    double idle_s;     /* at least this much of the step, `stage` runs no kernel */
    int stage;
    double least_fullness; /* of the fullest GPU's memory: above 1, it cannot fit */
    bool hopeless;         /* nor can it with a larger micro-batch */
} Estimate;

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
