#include "analysis/run/input_limit.h"

#include <math.h>

#include "models/jobs/training/feeder.h"

#define SATURATED 0.9

double input_wait_s(const Result *result) {
    /* The breakdown is a mean over all stages, and the later ones see the same wait as a bubble. */
    return fmin(result->critical_path.seconds[ACCOUNT_INPUT],
                result->breakdown.seconds[ACCOUNT_INPUT] * result->scenario.job.parallel.pipeline);
}

SampleWork input_work(const Result *result) {
    const Job *job = &result->scenario.job;
    return input_sample_work(&job->input, &job->cluster.host, result->model.input_bytes_per_sample);
}

double node_samples_per_s(const Job *job, double step_s) {
    return job->training.global_batch / step_s * feeder_node_readers(job) / job_stage_ranks(job);
}

InputLimit input_limit(const Result *result) {
    const Job *job = &result->scenario.job;
    SampleWork work = input_work(result);
    double samples_per_s = node_samples_per_s(job, result->step_time_s);
    double cores_busy = samples_per_s * work.core_s / work.cores;
    double storage_busy = samples_per_s * work.storage_bytes / job->cluster.host.storage_bytes_per_s;
    if (fmax(cores_busy, storage_busy) < SATURATED) {
        return LIMIT_COPY;
    }
    return cores_busy >= storage_busy ? LIMIT_CORES : LIMIT_STORAGE;
}

const char *input_limit_sentence(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    double percent = 100 * input_wait_s(result) / result->step_time_s;
    switch (input_limit(result)) {
    case LIMIT_CORES:
        return arena_format(arena,
                            "The input pipeline is the limit: the GPUs wait %.0f%% of each step for %d %s "
                            "worker%s on a node's %d CPU cores.",
                            percent, job->input.workers_per_node, job->input.loader.name,
                            job->input.workers_per_node == 1 ? "" : "s", job->cluster.host.cpu_cores);
    case LIMIT_STORAGE:
        return arena_format(arena,
                            "The input pipeline is the limit: the GPUs wait %.0f%% of each step for storage "
                            "that reads %s.",
                            percent,
                            units_format(arena, job->cluster.host.storage_bytes_per_s, UNIT_BYTES_PER_S));
    default:
        return arena_format(
            arena, "The main loss is the input's way over PCIe, which takes %.0f%% of each step.", percent);
    }
}
