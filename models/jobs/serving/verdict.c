/* What a serving job's result says in words. */
#include <math.h>

#include "models/jobs/serving/service.h"
#include "sim/base/figures.h"
#include "sim/base/text.h"

#define NOTABLE_SHARE 0.1 /* of the run */

static const char *time_text(Arena *arena, double seconds) {
    return units_format(arena, seconds, UNIT_SECONDS);
}

const char *serving_pace(Arena *arena, const Job *job, const Measures *measures) {
    const Service *service = &((const ServingFigures *)measures->details)->service;
    const char *tokens = figures_text(arena, measures->tokens_per_s);
    if (job->inference.task == TASK_EMBED) {
        return arena_format(arena, "embeds %s texts/s, %s tokens/s, and so all %s in %s",
                            figures_text(arena, service->requests_per_s), tokens,
                            figures_text(arena, service->load.requests),
                            time_text(arena, service->duration_s));
    }
    const char *later =
        isnan(service->output_token.mean_s)
            ? ""
            : arena_format(arena, ", then one every %s", time_text(arena, service->output_token.mean_s));
    return arena_format(arena, "generates %s tokens/s in all: a request's first token after %s%s", tokens,
                        time_text(arena, service->first_token.mean_s), later);
}

const char *serving_shortfall(const Job *job, const Measures *measures) {
    (void)job;
    const ServingFigures *figures = measures->details;
    return !measures->fits                                   ? NULL
           : serving_is_overloaded(figures)                  ? "overloaded"
           : figures->service.share_on_target < TARGET_SHARE ? "misses its targets"
                                                             : NULL;
}

static void explain_overflow(Arena *arena, const Job *job, const ReplicaMemory *memory, Strings *verdict) {
    const InferenceSpec *inference = &job->inference;
    if (memory->untouched_bytes > 0) {
        strings_add(arena, verdict,
                    "That counts the %s which inference.memory_fraction keeps from the engine.",
                    units_format_memory(arena, memory->untouched_bytes));
    }
    if (memory->longest_context >= 1 && isfinite(memory->longest_context)) {
        strings_add(arena, verdict, "The weights fit, with a cache of %s tokens; shorten the requests%s%s.",
                    figures_text(arena, memory->longest_context),
                    inference->engine->pool == POOL_AS_ASKED ? ", run fewer at once" : "",
                    inference->kv_cache == FORMAT_FP8 ? ", or add GPUs"
                                                      : ", or set inference.kv_cache to fp8");
    } else {
        strings_add(arena, verdict,
                    "The weights take %s of each GPU, and a pass %s; narrow inference.weights, or spread "
                    "them over more GPUs.",
                    units_format_memory(arena, memory->weight_bytes),
                    units_format_memory(arena, memory->activation_bytes + memory->logit_bytes));
    }
}

static void explain_targets(Arena *arena, const Job *job, const ServingFigures *figures, Strings *verdict) {
    double rate = figures->target_requests_per_s;
    if (figures->service.share_on_target < TARGET_SHARE) {
        strings_add(arena, verdict, "It misses its targets: %.0f%% of requests meet them, and %.0f%% must.",
                    floor(100 * figures->service.share_on_target), 100 * TARGET_SHARE);
    }
    if (rate > 0) {
        strings_add(arena, verdict,
                    "The highest rate that meets the targets is %s requests/s, or %s tokens/s.",
                    figures_text(arena, rate), figures_text(arena, rate * serving_request_tokens(job)));
    } else if (rate == 0) {
        strings_add(arena, verdict, "No rate meets the targets, not even one request at a time.");
    }
}

static void explain_cache(Arena *arena, const Job *job, const ServingFigures *figures, Strings *verdict) {
    const ReplicaMemory *memory = &figures->memory;
    const BatcherOutcome *outcome = &figures->outcome;
    int built_for = job->model.transformer.max_seq_len;
    const char *context =
        built_for > 0 && memory->longest_context >= built_for
            ? arena_format(arena, "the model's whole context of %s tokens", figures_text(arena, built_for))
        : isfinite(memory->longest_context)
            ? arena_format(arena, "a context of %s tokens", figures_text(arena, memory->longest_context))
            : "a context of any length";
    if (isfinite(memory->cache_tokens)) {
        strings_add(
            arena, verdict,
            "A replica's cache holds %s tokens, which is %s of the mean length; one alone may have %s.",
            figures_text(arena, memory->cache_tokens),
            text_counted(
                arena,
                floor(memory->cache_tokens / (job->inference.prompt.mean + job->inference.output.mean)),
                "request"),
            context);
    } else {
        strings_add(arena, verdict, "There is room for %s.", context);
    }
    if (outcome->cache_bound_s > NOTABLE_SHARE * outcome->end_s) {
        strings_add(arena, verdict, "Requests wait for room in the cache for %.0f%% of the run%s.",
                    100 * outcome->cache_bound_s / outcome->end_s,
                    outcome->preemptions > 0 ? ", and some are preempted and read again" : "");
    } else if (outcome->batch_bound_s > NOTABLE_SHARE * outcome->end_s) {
        strings_add(
            arena, verdict,
            "Requests wait for a place in the batch of %d (inference.max_batch) for %.0f%% of the run.",
            job->inference.max_batch, 100 * outcome->batch_bound_s / outcome->end_s);
    }
}

Strings serving_verdict(Arena *arena, const Job *job, const Measures *measures) {
    const ServingFigures *figures = measures->details;
    Strings verdict = {0};
    if (!figures->memory.fits) {
        explain_overflow(arena, job, &figures->memory, &verdict);
    }
    if (!measures->fits) {
        return verdict;
    }
    if (serving_is_overloaded(figures)) {
        strings_add(arena, &verdict,
                    "It is overloaded: %s requests arrive each second and it can serve %s, so the queue and "
                    "the latencies grow for as long as the run lasts.",
                    figures_text(arena, figures->service.load.requests_per_s),
                    figures_text(arena, figures->most_requests_per_s));
    } else if (figures->service.load.requests_per_s > 0) {
        strings_add(arena, &verdict, "It is saturated at %s requests/s.",
                    figures_text(arena, figures->most_requests_per_s));
    }
    explain_targets(arena, job, figures, &verdict);
    if (job->inference.task == TASK_GENERATE) {
        explain_cache(arena, job, figures, &verdict);
    }
    return verdict;
}

const char *serving_software(Arena *arena, const Job *job) {
    const InferenceSpec *inference = &job->inference;
    const char *cache = inference->task == TASK_EMBED
                            ? ""
                            : arena_format(arena, ", %s cache", number_format_names[inference->kv_cache]);
    return arena_format(arena, "%s, %s weights%s, %s attention, at most %s and %d tokens a pass.",
                        inference->engine->label, number_format_names[inference->weights], cache,
                        attention_names[job->software.attention],
                        text_counted(arena, inference->max_batch, "request"), inference->max_batch_tokens);
}

const char *serving_bottleneck(Arena *arena, const Job *job, const EngineWork *work) {
    const KernelTotal *prompts = work->kernels[FOR_PROMPTS], *decoding = work->kernels[FOR_DECODING];
    const KernelTotal *products = &decoding[KERNELS_PRODUCTS];
    const struct {
        double seconds;
        const char *cause;
    } parts[] = {
        {prompts[KERNELS_PRODUCTS].seconds + prompts[KERNELS_ATTENTION].seconds +
             prompts[KERNELS_OTHER].seconds,
         job->inference.task == TASK_EMBED ? "the model's own kernels" : "reading prompts"},
        {products->seconds, products->memory_s > products->seconds / 2
                                ? "reading the weights from memory for each token"
                                : "the arithmetic of generating"},
        {decoding[KERNELS_ATTENTION].seconds, "reading the cache for each token"},
        {decoding[KERNELS_OTHER].seconds, "the many small kernels of each token"},
        {work->traffic[REPLICA_TENSOR].seconds, account_labels[ACCOUNT_TENSOR]},
        {work->traffic[REPLICA_EXPERTS].seconds, account_labels[ACCOUNT_EXPERT]},
        {work->traffic[REPLICA_STAGES].seconds + work->bubble_s, account_labels[ACCOUNT_BUBBLE]},
        {work->host_s, "the engine's own code on the CPU"},
    };
    int largest = 0;
    for (int i = 1; i < COUNT_OF(parts); i++) {
        largest = parts[i].seconds > parts[largest].seconds ? i : largest;
    }
    double total_s = engine_work_seconds(work),
           percent = 100 * parts[largest].seconds / (total_s - work->idle_s);
    const char *idle = work->idle_s > NOTABLE_SHARE * total_s
                           ? arena_format(arena, "; the GPUs wait for requests for %.0f%% of the run",
                                          100 * work->idle_s / total_s)
                           : "";
    return arena_format(arena, "The %s is %s, which takes %.0f%% of the working time%s.",
                        percent > 50 ? "limit" : "largest cost", parts[largest].cause, percent, idle);
}
