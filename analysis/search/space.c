#include "analysis/search/space.h"

#include "models/workloads/workload.h"

/* Sequences are split because they are long, or into shorter parts when there are fewer of them than GPUs. */
#define USUAL_CONTEXT_TOKENS 4096
#define LEAST_CONTEXT_TOKENS 1024
#define LARGEST_MICRO_BATCH (1 << 20)
#define LARGEST_UNBOUND_MICRO_BATCH 4096
/* Past this many chunks, only the counts that make a chunk shorter are tried. */
#define FEW_CHUNKS 8

static IntList range(Arena *arena, int first, int last) {
    IntList values = {0};
    for (int value = first; value <= last; value++) {
        ARRAY_PUSH(arena, &values, value);
    }
    return values;
}

static IntList only(Arena *arena, int value) {
    return range(arena, value, value);
}

static IntList divisors(Arena *arena, int of, int most) {
    IntList found = {0};
    for (int divisor = 1; divisor <= of / divisor && divisor <= most; divisor++) {
        if (of % divisor == 0) {
            ARRAY_PUSH(arena, &found, divisor);
        }
    }
    for (int i = found.count - 1; i >= 0; i--) {
        int partner = of / found.items[i];
        if (partner != found.items[i] && partner <= most) {
            ARRAY_PUSH(arena, &found, partner);
        }
    }
    return found;
}

static bool is_splittable(const Job *job) {
    return model_traits(&job->model).splittable;
}

static IntList tensors(Arena *arena, const Job *job) {
    /* The stacks' tensor parallelism is written for a transformer's layers. */
    if (PINNED(job, tensor) || !job->stack.offers.tensor || !is_splittable(job)) {
        return only(arena, job->parallel.tensor);
    }
    return divisors(arena, job->model.transformer.heads, job_training_gpus(job));
}

static IntList contexts(Arena *arena, const Job *job) {
    int tokens = workload_figures(job).tokens_per_sample;
    int batch = job->training.global_batch;
    bool few = batch > 0 && batch < job_training_gpus(job) *
                                        (double)(job->training.micro_batch ? job->training.micro_batch : 1);
    int least_tokens = few || GIVEN(&job->parallel, context_exchange) || GIVEN(&job->parallel, data)
                           ? LEAST_CONTEXT_TOKENS
                           : USUAL_CONTEXT_TOKENS;
    if (PINNED(job, context) || !job->stack.offers.context || !is_splittable(job) || tokens < least_tokens) {
        return only(arena, job->parallel.context);
    }
    return divisors(arena, tokens, tokens / least_tokens);
}

static IntList experts(Arena *arena, const Job *job) {
    if (PINNED(job, expert) || !job->stack.offers.expert || !is_splittable(job) ||
        !job->model.transformer.experts) {
        return only(arena, job->parallel.expert);
    }
    return divisors(arena, job->model.transformer.experts, job_training_gpus(job));
}

static void add_variants(Arena *arena, const Job *job, Plan plan, Splits *splits) {
    bool tries_sequence =
        !PINNED(job, sequence) && job->stack.offers.sequence && plan.tensor > 1 && is_splittable(job);
    bool tries_all_to_all = !PINNED(job, context_exchange) && plan.context > 1;
    for (int sequence = 0; sequence <= tries_sequence; sequence++) {
        for (int all_to_all = 0; all_to_all <= tries_all_to_all; all_to_all++) {
            plan.sequence = sequence || job->parallel.sequence;
            plan.context_exchange = all_to_all ? EXCHANGE_ALL_TO_ALL : (int)job->parallel.context_exchange;
            ARRAY_PUSH(arena, splits, plan);
        }
    }
}

Splits space_splits(Arena *arena, const Job *job) {
    IntList tensor = tensors(arena, job), context = contexts(arena, job), expert = experts(arena, job);
    int gpus = job_training_gpus(job);
    Splits splits = {0};
    for (int c = 0; c < context.count; c++) {
        for (int t = 0; t < tensor.count; t++) {
            for (int e = 0; e < expert.count; e++) {
                Plan plan = {
                    .tensor = tensor.items[t], .context = context.items[c], .expert = expert.items[e]};
                if (gpus % ((int64_t)plan.tensor * plan.context) == 0 && gpus % plan.expert == 0) {
                    add_variants(arena, job, plan, &splits);
                }
            }
        }
    }
    return splits;
}

IntList space_recomputes(Arena *arena, const Job *job) {
    IntList values = only(arena, (int)job->training.recompute);
    if (job->parallel.search && !GIVEN(&job->training, recompute)) {
        /* A fused attention kernel keeps no scores, so there is nothing to save. */
        if (job->stack.offers.selective_recompute && model_traits(&job->model).attends &&
            job->software.attention == ATTENTION_UNFUSED) {
            ARRAY_PUSH(arena, &values, RECOMPUTE_SELECTIVE);
        }
        if (job->stack.offers.per_op_recompute) {
            ARRAY_PUSH(arena, &values, RECOMPUTE_PER_OP);
        }
        ARRAY_PUSH(arena, &values, RECOMPUTE_FULL);
    }
    return values;
}

/* GPipe has the bubble of 1F1B and holds more, so it runs only when it is asked for. */
IntList space_schedules(Arena *arena, const Job *job) {
    IntList values = only(arena, (int)job->parallel.schedule);
    if (!PINNED(job, schedule) && job->stack.offers.zero_bubble) {
        ARRAY_PUSH(arena, &values, SCHEDULE_ZERO_BUBBLE);
    }
    return values;
}

IntList space_micro_batches(Arena *arena, const Job *job) {
    const TrainingSpec *training = &job->training;
    if (training->micro_batch) {
        return only(arena, training->micro_batch);
    }
    if (!training->accumulation) {
        return divisors(arena, training->global_batch, LARGEST_MICRO_BATCH);
    }
    return divisors(arena, LARGEST_UNBOUND_MICRO_BATCH, LARGEST_UNBOUND_MICRO_BATCH);
}

IntList space_pipelines(Arena *arena, const Job *job, const Plan *plan) {
    const StackOffers *offers = &job->stack.offers;
    int ranks = job_training_gpus(job) / plan->tensor / plan->context;
    bool zero_forbids =
        job->parallel.zero > offers->highest_zero_with_pipeline && job->parallel.zero <= offers->highest_zero;
    IntList all = PINNED(job, pipeline) || !offers->pipeline || zero_forbids ||
                          model_traits(&job->model).form == FORM_CAPTURED
                      ? only(arena, job->parallel.pipeline)
                      : divisors(arena, ranks, ranks);
    IntList values = {0};
    for (int i = 0; i < all.count; i++) {
        int stages = all.items[i];
        bool repeats_1f1b = stages == 1 && plan->schedule != (int)job->parallel.schedule;
        if (ranks % stages == 0 && !repeats_1f1b &&
            (!PINNED(job, data) || ranks / stages == job->parallel.data)) {
            ARRAY_PUSH(arena, &values, stages);
        }
    }
    return values;
}

IntList space_chunks(Arena *arena, const Job *job, const Plan *plan, int layers) {
    if (plan->pipeline > layers && !PINNED(job, pipeline)) {
        return (IntList){0};
    }
    IntList values = only(arena, job->parallel.chunks);
    if (PINNED(job, chunks) || !job->stack.offers.interleaving || plan->pipeline == 1) {
        return values;
    }
    int most = (layers + plan->pipeline - 1) / plan->pipeline;
    for (int chunks = 2; chunks <= most && chunks * plan->pipeline <= layers + 2; chunks++) {
        if (chunks <= FEW_CHUNKS || (most - 1) / chunks < (most - 1) / (chunks - 1)) {
            ARRAY_PUSH(arena, &values, chunks);
        }
    }
    return values;
}

static bool has_replicas(const Plan *plan) {
    return plan->data * plan->context > 1 || (plan->expert > 1 && plan->tensor > plan->expert);
}

IntList space_zeros(Arena *arena, const Job *job, const Plan *plan) {
    const StackOffers *offers = &job->stack.offers;
    if (PINNED(job, zero) || !has_replicas(plan)) {
        return only(arena, job->parallel.zero);
    }
    int highest = plan->pipeline > 1 ? offers->highest_zero_with_pipeline : offers->highest_zero;
    return range(arena, job->parallel.shard_group > 0 && highest > 0, highest);
}

IntList space_shard_groups(Arena *arena, const Job *job, const Plan *plan) {
    IntList values = only(arena, job->parallel.shard_group);
    int replicas = plan->data * plan->context;
    if (PINNED(job, shard_group) || !job->stack.offers.hybrid_sharding || plan->zero == 0) {
        return values;
    }
    IntList groups = divisors(arena, replicas, replicas - 1);
    for (int i = 1; i < groups.count; i++) {
        int span = groups.items[i] * plan->tensor, per_node = job->cluster.gpus_per_node;
        /* A group that ends part of the way through another node has the traffic of both kinds. */
        if (span % per_node == 0 || per_node % span == 0) {
            ARRAY_PUSH(arena, &values, groups.items[i]);
        }
    }
    return values;
}

bool space_uses_pins(const Job *job, const Plan *plan) {
    const ParallelSpec *pins = &job->parallel;
    bool needs_pipeline = pins->chunks > 1 || pins->schedule != SCHEDULE_1F1B;
    return (pins->zero == 0 || has_replicas(plan)) && (!pins->sequence || plan->tensor > 1) &&
           (!needs_pipeline || plan->pipeline > 1) &&
           (pins->context_exchange == EXCHANGE_RING || plan->context > 1);
}
