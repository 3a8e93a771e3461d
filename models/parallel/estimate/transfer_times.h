/* What a transfer costs the first group of a family, without laying the whole job on the fabric. */
#ifndef MODELS_PARALLEL_ESTIMATE_TRANSFER_TIMES_H
#define MODELS_PARALLEL_ESTIMATE_TRANSFER_TIMES_H

#include "models/spec/job.h"
#include "models/workforce/workforce.h"

typedef struct GroupLinks GroupLinks;

/* Starts with its first three fields. */
typedef struct {
    Arena *arena;
    const Job *job;
    Fabric *fabric;
    ARRAY(GroupLinks *) known;
    Footprint scratch;
    LinkLoad *sums; /* scratch, for each link */
} TransferTimes;

/* With its repeats and its stretch, and with the groups that interleave with the first on the same links. */
TransferCost transfer_time(TransferTimes *times, const Groups *groups, Traffic traffic);

static inline double transfer_total_s(TransferCost cost) {
    return cost.latency_s + cost.transfer_s;
}

#endif
