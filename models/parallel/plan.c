#include "models/parallel/plan.h"

#include <math.h>
#include <string.h>

#include "models/spec/admits.h"
#include "models/workloads/workload.h"
#include "sim/base/text.h"

bool plan_check_degrees(const ParallelSpec *plan, int gpus, Error *error) {
    double others = (double)plan->tensor * plan->pipeline * plan->context;
    if (others * plan->data != gpus) {
        const char *key = GIVEN(plan, data)    ? "data"
                          : plan->tensor > 1   ? "tensor"
                          : plan->pipeline > 1 ? "pipeline"
                                               : "context";
        if (fmod(gpus, others) == 0) {
            return key_impossible(
                error, &plan->origin, key,
                "data × tensor × pipeline × context is %.0f, but there are %d GPUs; set data to "
                "%.0f, or leave it out",
                others * plan->data, gpus, gpus / others);
        }
        return key_impossible(error, &plan->origin, key,
                              "tensor × pipeline × context is %.0f, which does not divide the %d GPUs; the "
                              "degrees must multiply to the GPU count",
                              others, gpus);
    }
    int stage_ranks = gpus / plan->pipeline, replicas = plan->data * plan->context;
    if (stage_ranks % plan->expert) {
        return key_impossible(
            error, &plan->origin, "expert",
            "experts are spread over a stage's %d GPUs, which %d does not divide; use a divisor", stage_ranks,
            plan->expert);
    }
    if (plan->shard_group && replicas % plan->shard_group) {
        return key_impossible(
            error, &plan->origin, "shard_group",
            "%d does not divide the %d data × context ranks; use a divisor, or leave it out",
            plan->shard_group, replicas);
    }
    if ((double)plan->chunks * plan->pipeline > PLAN_LIMIT_PASSES) {
        return key_impossible(error, &plan->origin, "chunks", "stages × chunks is past rigsim's limit of %d",
                              PLAN_LIMIT_PASSES);
    }
    return true;
}

static bool check_batch(Job *job, Error *error) {
    TrainingSpec *training = &job->training;
    double one_pass = (double)job->parallel.data * training->micro_batch;
    double batch = training->global_batch ? training->global_batch : one_pass * training->accumulation;
    if (batch > 1e9) {
        return key_impossible(error, &training->origin, "accumulation",
                              "that makes a global batch of %.3g, past rigsim's limit of 1e9", batch);
    }
    training->global_batch = (int)batch;
    if (fmod(batch, one_pass) != 0) {
        return key_impossible(
            error, &training->origin, "global_batch",
            "%d is not a multiple of %d data-parallel ranks × a micro-batch of %d; use %.0f, or "
            "change micro_batch",
            training->global_batch, job->parallel.data, training->micro_batch,
            one_pass * fmax(1, round(batch / one_pass)));
    }
    if (batch / one_pass * job->parallel.chunks > PLAN_LIMIT_PASSES) {
        return key_impossible(error, &training->origin, "global_batch",
                              "%.0f micro-batches × chunks in a step is past rigsim's limit of %d; the batch "
                              "counts sequences or images, not tokens",
                              batch / one_pass * job->parallel.chunks, PLAN_LIMIT_PASSES);
    }
    return true;
}

static void note_idle_keys(Arena *arena, const Job *job, Notes *notes) {
    const ParallelSpec *plan = &job->parallel;
    const SoftwareSpec *software = &job->software;
    bool alone = plan->data * plan->context == 1;
    bool chunked = plan->chunks > 1 || plan->schedule != SCHEDULE_1F1B;
    const struct {
        bool idle;
        const char *key, *text;
    } rules[] = {
        {plan->zero > 0 && alone, "parallel.zero",
         "has no effect: there is one data-parallel rank, so nothing to shard over."},
        {plan->shard_group > 0 && plan->zero == 0, "parallel.shard_group",
         "has no effect unless parallel.zero is 1 or more."},
        {plan->sequence && plan->tensor == 1, "parallel.sequence",
         "has no effect without tensor parallelism."},
        {plan->context_exchange != EXCHANGE_RING && plan->context == 1, "parallel.context_exchange",
         "has no effect without context parallelism."},
        {chunked && plan->pipeline == 1, "parallel.schedule",
         "and parallel.chunks have no effect without a pipeline."},
        {GIVEN(software, overlap_tensor) && software->overlap_tensor &&
             (plan->tensor == 1 || !plan->sequence),
         "software.overlap_tensor", "has no effect without both tensor and sequence parallelism."},
        {GIVEN(software, overlap_data) && software->overlap_data != job->stack.defaults.overlap_data &&
             alone && job->training.offload == OFFLOAD_NONE,
         "software.overlap_data", "has no effect: there is one data-parallel rank."},
        {software->collective_algorithm != ALGORITHM_AUTO && job_stage_ranks(job) == 1,
         "software.collective_algorithm", "has no effect: the job has no collectives."},
        {job->training.offload != OFFLOAD_NONE && job->cluster.gpu.unified_memory, "training.offload",
         "frees no memory: this device shares its memory with the host."},
    };
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].idle) {
            notes_add(arena, notes, NOTE_NO_EFFECT, rules[i].key, "%s %s", rules[i].key, rules[i].text);
        }
    }
}

bool plan_check(Arena *arena, Job *job, int gpus, Notes *notes, Error *error) {
    if (!plan_check_degrees(&job->parallel, gpus, error) || !check_batch(job, error) ||
        !workload_check(arena, job, notes, error)) {
        return false;
    }
    if (notes) {
        note_idle_keys(arena, job, notes);
        stack_note_refusal(arena, job, notes);
    }
    return true;
}

static void add_degree(Arena *arena, TextBuilder *text, const char *name, int degree) {
    if (degree > 1) {
        text_append(arena, text, arena_format(arena, "%s %d, ", name, degree));
    }
}

static const char *describe(Arena *arena, const Job *job, bool with_data) {
    const ParallelSpec *plan = &job->parallel;
    TextBuilder text = {0};
    if (job->rl.actor_gpus > 0) {
        text_append(arena, &text, arena_format(arena, "actors %d, ", job->rl.actor_gpus));
    }
    add_degree(arena, &text, "generator tensor", job_trains(job) ? job->inference.tensor : 1);
    add_degree(arena, &text, "data", with_data ? plan->data : 1);
    add_degree(arena, &text, plan->sequence ? "tensor+sequence" : "tensor", plan->tensor);
    add_degree(arena, &text, plan->context_exchange == EXCHANGE_RING ? "context" : "all-to-all context",
               plan->context);
    add_degree(arena, &text, "expert", plan->expert);
    add_degree(arena, &text, "pipeline", plan->pipeline);
    if (plan->pipeline > 1 && plan->chunks > 1) {
        text_append(arena, &text, arena_format(arena, "%d chunks, ", plan->chunks));
    }
    if (plan->pipeline > 1 && plan->schedule != SCHEDULE_1F1B) {
        text_append(arena, &text, arena_format(arena, "%s, ", schedule_names[plan->schedule]));
    }
    if (plan->zero > 0 && plan->data * plan->context > 1) {
        bool hybrid = plan->shard_group > 0 && plan->shard_group < plan->data * plan->context;
        text_append(arena, &text,
                    hybrid ? arena_format(arena, "ZeRO-%d over %d, ", plan->zero, plan->shard_group)
                           : arena_format(arena, "ZeRO-%d, ", plan->zero));
    }
    if (job->training.recompute != RECOMPUTE_NONE) {
        text_append(arena, &text,
                    arena_format(arena, "%s recompute, ", recompute_names[job->training.recompute]));
    }
    if (!job_trains(job)) {
        int length = (int)strlen(text_of(&text)) - (int)strlen(", ");
        return length > 0       ? arena_format(arena, "%.*s", length, text_of(&text))
               : plan->data > 1 ? "a copy on each GPU"
                                : "one GPU";
    }
    text_append(arena, &text,
                job->rl.tokens_per_pass ? arena_format(arena, "%d tokens a pass", job->rl.tokens_per_pass)
                                        : arena_format(arena, "micro-batch %d", job->training.micro_batch));
    return text_of(&text);
}

const char *plan_text(Arena *arena, const Job *job) {
    return describe(arena, job, true);
}

const char *plan_text_without_data(Arena *arena, const Job *job) {
    return describe(arena, job, false);
}
