#include "analysis/search/candidate.h"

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
    job->rl.actor_gpus = plan->actor_gpus ? plan->actor_gpus : job->rl.actor_gpus;
    job->inference.tensor = plan->generator_tensor ? plan->generator_tensor : job->inference.tensor;
    if (job->training.accumulation) {
        job->training.global_batch = 0;
    }
}
