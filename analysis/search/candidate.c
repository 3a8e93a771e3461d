#include "analysis/search/candidate.h"

#include <string.h>

Plan plan_of(const Job *job) {
    const ParallelSpec *spec = &job->parallel;
    return (Plan){
        .data = spec->data,
        .tensor = spec->tensor,
        .pipeline = spec->pipeline,
        .context = spec->context,
        .expert = spec->expert,
        .sequence = spec->sequence,
        .context_exchange = (int)spec->context_exchange,
        .schedule = (int)spec->schedule,
        .chunks = spec->chunks,
        .zero = spec->zero,
        .shard_group = spec->shard_group,
        .micro_batch = job->training.micro_batch,
        .recompute = (int)job->training.recompute,
    };
}

bool plan_equal(const Plan *a, const Plan *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

void plan_apply(const Plan *plan, Job *job) {
    ParallelSpec *spec = &job->parallel;
    spec->search = false;
    spec->data = plan->data;
    spec->tensor = plan->tensor;
    spec->pipeline = plan->pipeline;
    spec->context = plan->context;
    spec->expert = plan->expert;
    spec->sequence = plan->sequence;
    spec->context_exchange = (ContextExchange)plan->context_exchange;
    spec->schedule = (Schedule)plan->schedule;
    spec->chunks = plan->chunks;
    spec->zero = plan->zero;
    spec->shard_group = plan->shard_group;
    job->training.micro_batch = plan->micro_batch;
    job->training.recompute = (Recompute)plan->recompute;
    if (job->training.accumulation) {
        job->training.global_batch = 0;
    }
}
