#include "analysis/answer/input_cure.h"

#include <math.h>
#include <string.h>

#include "analysis/run/bottleneck.h"
#include "analysis/run/input_limit.h"

#define CURED_WITHIN 1.02
#define PLENTY_OF_CORES (1 << 20)
#define PLENTY_BYTES_PER_S 1e15

/* The job on another host, with one worker on each of `cores`. */
typedef struct {
    const Job *job;
    int cores;
    double storage_bytes_per_s;
    double step_s;
} Trial;

static bool simulate_trial(Arena *scratch, void *context, Error *error) {
    Trial *trial = context;
    Job *job = arena_copy(scratch, trial->job, 1, sizeof *job);
    HostSpec *host = &job->cluster.host;
    host->cpu_cores = trial->cores > host->cpu_cores ? trial->cores : host->cpu_cores;
    host->storage_bytes_per_s = trial->storage_bytes_per_s;
    job->input.workers_per_node = trial->cores;
    job->simulation.jitter = 0;
    job->simulation.steps = 1;
    return simulate_step_s(scratch, job, &trial->step_s, error);
}

/* `trial` starts as one with plenty of cores, and ends as the one with the fewest that do about as well. */
static bool find_fewest_cores(const Result *result, Trial *trial, Error *error) {
    double wanted_s = trial->step_s * CURED_WITHIN;
    Trial next = *trial;
    int too_few = 0;
    /* Cores that are always busy give a guess, which is usually right; steps away from it then double. */
    Job unshared = *trial->job;
    unshared.input.workers_per_node = 1;
    double core_s =
        input_sample_work(&unshared.input, &unshared.cluster.host, result->model.input_bytes_per_sample)
            .core_s;
    int guess = (int)fmin(ceil(node_samples_per_s(trial->job, wanted_s) * core_s), PLENTY_OF_CORES);
    for (int stride = 1; trial->cores - too_few > 1; stride += stride < PLENTY_OF_CORES ? stride : 0) {
        next.cores = guess > too_few && guess < trial->cores ? guess : (too_few + trial->cores) / 2;
        if (!arena_with_scratch(simulate_trial, &next, error)) {
            return false;
        }
        bool enough = next.step_s <= wanted_s;
        *trial = enough ? next : *trial;
        too_few = enough ? too_few : next.cores;
        guess = next.cores + (enough ? -stride : stride);
    }
    return true;
}

static const char *storage_cure(Arena *arena, const Result *result, const Trial *fed) {
    const Job *job = fed->job;
    const Dataset *dataset = &job->input.dataset;
    double bytes_per_s = node_samples_per_s(job, fed->step_s) * input_work(result).storage_bytes;
    const char *rate = units_format(arena, bytes_per_s, UNIT_BYTES_PER_S);
    double memory_bytes = dataset->samples * dataset->bytes_per_sample / job->input.host.cache_share;
    return memory_bytes > 0 ? arena_format(arena, "storage that reads %s (or %s of RAM to cache the data)",
                                           rate, units_format_memory(arena, memory_bytes))
                            : arena_format(arena, "storage that reads %s", rate);
}

bool result_add_input_cure(Arena *arena, Result *result, Error *error) {
    const Job *job = &result->scenario.job;
    if (job->input.loader.synthetic || bottleneck_account(result) != ACCOUNT_INPUT ||
        input_limit(result) == LIMIT_COPY) {
        return true;
    }
    Trial fed = {job, PLENTY_OF_CORES, PLENTY_BYTES_PER_S, 0};
    if (!arena_with_scratch(simulate_trial, &fed, error) || !find_fewest_cores(result, &fed, error)) {
        return false;
    }
    SampleWork work = input_work(result);
    double samples_per_s = node_samples_per_s(job, fed.step_s);
    bool needs_storage = samples_per_s * work.storage_bytes > job->cluster.host.storage_bytes_per_s;
    const char *cure = needs_storage ? storage_cure(arena, result, &fed) : NULL;
    if (samples_per_s * work.core_s > work.cores || !needs_storage) {
        result->cpu_cores_needed = fed.cores;
        const char *cores = arena_format(arena, "%d %s", fed.cores,
                                         fed.cores > job->cluster.host.cpu_cores ? "cores with a worker each"
                                                                                 : "workers, a core each,");
        cure = cure ? arena_format(arena, "%s and %s", cores, cure) : cores;
    }
    int without_stop = (int)strlen(result->bottleneck) - 1;
    result->bottleneck = arena_format(arena, "%.*s; %s would cure it and train %.1f× as fast.", without_stop,
                                      result->bottleneck, cure, result->step_time_s / fed.step_s);
    return true;
}
