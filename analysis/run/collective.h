/* One collective over every GPU of a cluster, timed as nccl-tests would time it. */
#ifndef ANALYSIS_RUN_COLLECTIVE_H
#define ANALYSIS_RUN_COLLECTIVE_H

#include "models/spec/job.h"

typedef struct {
    double bytes; /* in nccl-tests' convention */
    double time_s;
    double latency_s; /* the part of the time in which no link is loaded */
    double algorithm_bytes_per_s, bus_bytes_per_s;
    const char *algorithm, *protocol;
    const char *busiest_link;  /* its kind, such as "NVLink" */
    double busiest_link_share; /* of the time, that its traffic needs */
} CollectiveTime;

typedef ARRAY(CollectiveTime) CollectiveTimes;

/* Fills in each of `times` from its `bytes`. Of the job it reads only the cluster and the software. A forced
 * algorithm that the hardware lacks is an error; one that `op` does not have gets a note. */
bool collective_simulate(Arena *arena, const Job *job, TransferOp op, CollectiveTimes *times, Notes *notes,
                         Error *error);

#endif
