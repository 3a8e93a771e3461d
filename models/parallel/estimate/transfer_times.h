/* What a transfer costs one rank, without laying the whole job on the fabric. */
#ifndef MODELS_PARALLEL_ESTIMATE_TRANSFER_TIMES_H
#define MODELS_PARALLEL_ESTIMATE_TRANSFER_TIMES_H

#include "models/spec/job.h"
#include "models/workforce/workforce.h"

typedef struct GroupLinks GroupLinks;
typedef struct KnownCost KnownCost;

/* Starts with its first three fields. */
typedef struct {
    Arena *arena;
    const Job *job;
    Fabric *fabric;
    ARRAY(GroupLinks *) known;
    KnownCost *costs;
    Footprint scratch;
    LinkLoad *sums; /* scratch, for each link */
} TransferTimes;

/* For the group that holds `rank`, which is 0 unless the groups are strided. With its repeats and its
 * stretch, and with the groups that interleave with that one on the same links. */
TransferCost transfer_time(TransferTimes *times, const Groups *groups, int rank, Traffic traffic);
/* The time for which the first group and those that interleave with it would fill their busiest link. */
double transfer_link_s(TransferTimes *times, const Groups *groups, Traffic traffic);

static inline double transfer_total_s(TransferCost cost) {
    return cost.latency_s + cost.transfer_s;
}

#endif
