/* Which rank does what, who forms groups with whom, and which GPU each rank is on. Nothing else knows the
 * order of ranks: tensor first, then context, data and pipeline. Experts are dealt over a stage's ranks
 * afresh.
 *
 * With tensor 2, data 2 and two stages:
 *
 *                replica 0   replica 1
 *     stage 0      0  1        2  3         tensor groups {0, 1} {2, 3}..., data groups {0, 2} {1, 3}...
 *     stage 1      4  5        6  7         sends {0 -> 4} {1 -> 5}...
 *
 * Groups name participants and never GPUs, so to scatter a job over the nodes is to change placement_gpu. */
#ifndef MODELS_PARALLEL_PLACEMENT_H
#define MODELS_PARALLEL_PLACEMENT_H

#include "models/spec/job.h"
#include "models/workforce/groups.h"
#include "models/workloads/layer.h"

typedef struct {
    const Job *job;
    int first; /* the participant that is rank 0 */
    int stage_ranks, ranks;
    const int *gpus; /* for each rank; NULL when rank r is on GPU r */
} Placement;

typedef struct {
    int tensor, context, data, stage;
} RankPlace;

/* Whom a rank exchanges with. */
typedef enum {
    AMONG_NONE,
    AMONG_TENSOR,
    AMONG_CONTEXT,
    AMONG_EXPERTS,
    AMONG_READERS, /* the ranks of a stage that work on the same samples */
    AMONG_ALL,
} Among;

/* The ranks that hold the same weights. */
typedef struct {
    int shards;     /* that ZeRO splits one copy into; 1 without ZeRO */
    int copies;     /* of those sets of shards */
    Groups within;  /* the shards of one copy */
    Groups between; /* the copies of one shard */
} Replicas;

Placement placement_of(const Job *job, int first, const int *gpus);
RankPlace placement_place(const Placement *placement, int rank);
int placement_rank(const Placement *placement, RankPlace place);
int placement_gpu(const Placement *placement, int rank);
Groups placement_groups(const Placement *placement, Among among);
/* The same, of the first stage alone. */
Groups placement_first_stage(const Placement *placement, Among among);
Replicas placement_replicas(const Placement *placement, WeightsKind kind);
/* Each rank and the one that it sends to. With `wraps`, the last stage and the first are neighbours. */
Groups placement_neighbours(const Placement *placement, bool forward, bool wraps);
/* Each rank of the first stage and its like in `stage`. */
Groups placement_across(const Placement *placement, int stage);

#endif
