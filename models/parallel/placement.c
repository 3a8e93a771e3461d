#include "models/parallel/placement.h"

#include "sim/base/integers.h"

Placement placement_of(const Job *job, int first, const int *gpus) {
    return (Placement){job, first, job_stage_ranks(job), job_stage_ranks(job) * job->parallel.pipeline, gpus};
}

RankPlace placement_place(const Placement *placement, int rank) {
    const ParallelSpec *plan = &placement->job->parallel;
    int replica = rank / plan->tensor / plan->context;
    return (RankPlace){rank % plan->tensor, rank / plan->tensor % plan->context, replica % plan->data,
                       replica / plan->data};
}

int placement_rank(const Placement *placement, RankPlace place) {
    const ParallelSpec *plan = &placement->job->parallel;
    return ((place.stage * plan->data + place.data) * plan->context + place.context) * plan->tensor +
           place.tensor;
}

int placement_gpu(const Placement *placement, int rank) {
    return placement->gpus ? placement->gpus[rank] : rank;
}

static Groups groups_over(const Placement *placement, int ranks, Among among) {
    const ParallelSpec *plan = &placement->job->parallel;
    const struct {
        int stride, size;
    } shapes[] = {
        [AMONG_NONE] = {1, 1},
        [AMONG_TENSOR] = {1, plan->tensor},
        [AMONG_CONTEXT] = {plan->tensor, plan->context},
        [AMONG_EXPERTS] = {job_expert_tensor(placement->job), plan->expert},
        [AMONG_READERS] = {1, plan->tensor * plan->context},
        [AMONG_ALL] = {1, ranks},
    };
    return groups_strided(placement->first, ranks, shapes[among].stride, shapes[among].size);
}

Groups placement_groups(const Placement *placement, Among among) {
    return groups_over(placement, placement->ranks, among);
}

Groups placement_first_stage(const Placement *placement, Among among) {
    return groups_over(placement, placement->stage_ranks, among);
}

Replicas placement_replicas(const Placement *placement, WeightsKind kind) {
    const ParallelSpec *plan = &placement->job->parallel;
    int stride = kind == WEIGHTS_DENSE ? plan->tensor : job_expert_tensor(placement->job) * plan->expert;
    int count = placement->stage_ranks / stride;
    int shards = plan->zero == 0 ? 1 : (int)greatest_common_divisor(count, plan->shard_group);
    return (Replicas){shards, count / shards,
                      groups_strided(placement->first, placement->ranks, stride, shards),
                      groups_strided(placement->first, placement->ranks, stride * shards, count / shards)};
}

Groups placement_neighbours(const Placement *placement, bool forward, bool wraps) {
    int ranks = placement->ranks, skipped = wraps ? 0 : placement->stage_ranks;
    return groups_paired(placement->first, ranks, forward ? 0 : skipped, ranks - skipped,
                         forward ? placement->stage_ranks : ranks - placement->stage_ranks, true);
}

Groups placement_across(const Placement *placement, int stage) {
    return groups_paired(placement->first, placement->ranks, 0, placement->stage_ranks,
                         stage * placement->stage_ranks, false);
}
