/* The input pipeline of each rank that reads samples, as threads beside its training thread:
 *
 *     storage -> CPU workers -> copy and decoding on the GPU -> training
 *
 * A bounded queue lies between each two. The threads draw on the node's storage, cores and PCIe links, which
 * they share with each other, with other ranks and with gradients. */
#ifndef MODELS_JOBS_TRAINING_FEEDER_H
#define MODELS_JOBS_TRAINING_FEEDER_H

#include "models/spec/job.h"
#include "models/workforce/workforce.h"

/* The ranks that share the fullest node's workers and storage. */
static inline int feeder_node_readers(const Job *job) {
    int readers = job_stage_ranks(job);
    return readers < job->cluster.gpus_per_node ? readers : job->cluster.gpus_per_node;
}

/* training_build, with the job's input pipeline in front of the first stage. `workforce` is still empty. */
void feeder_build(Arena *arena, const Job *job, Workforce *workforce, Notes *notes);

#endif
