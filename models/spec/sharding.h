/* The defaults that follow from how a plan shards its replicas. */
#ifndef MODELS_SPEC_SHARDING_H
#define MODELS_SPEC_SHARDING_H

#include "models/spec/job.h"

/* `software.overlap_data`, which some stacks leave off at the lower ZeRO stages. */
static inline bool job_overlaps_data(const Job *job) {
    return job->software.overlap_data && (GIVEN(&job->software, overlap_data) ||
                                          job->parallel.zero >= job->stack.defaults.overlap_data_from_zero);
}

#endif
