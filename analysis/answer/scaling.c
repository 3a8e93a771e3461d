#include "analysis/answer/scaling.h"

#include <math.h>

#include "analysis/search/search.h"

#define ENDLESS_BYTES 1e20

static Job *job_alone(Arena *arena, const Result *result) {
    Job *job = arena_copy(arena, &result->scenario.job, 1, sizeof *job);
    job->cluster.nodes = job->cluster.gpus_per_node = 1;
    job->cluster.other_gpus.count = 0;
    job->faults = (FaultsSpec){0};
    job->parallel =
        (ParallelSpec){.data = 1, .tensor = 1, .pipeline = 1, .context = 1, .expert = 1, .chunks = 1};
    job->simulation.jitter = 0;
    /* Memory is no object, so nothing is traded for it. */
    job->training.recompute = RECOMPUTE_NONE;
    job->training.recompute_layers = 0;
    job->training.offload = OFFLOAD_NONE;
    job->training.offloads_activations = false;
    return job;
}

static bool compare_with_share(Arena *scratch, void *context, Error *error) {
    Result *result = context;
    Job *job = job_alone(scratch, result);
    TrainingSpec *training = &job->training;
    training->global_batch =
        training->micro_batch *
        (int)fmax(1, round((double)training->global_batch / result->gpus / training->micro_batch));
    if (job->kind->one_gpu_share) {
        job->kind->one_gpu_share(job, result->gpus);
    }
    Simulation simulation;
    if (!simulation_prepare(scratch, job, &simulation, error) ||
        !simulation_fold(scratch, &simulation, error)) {
        return false;
    }
    World *world = &simulation.folding.world;
    world->steps = world->warmup_steps > 0 || simulation.workforce.random ? world->steps : 1;
    if (!simulation_run(scratch, &simulation, NULL, error)) {
        return false;
    }
    result->scaling_efficiency =
        result->samples_per_s / result->gpus / (training->global_batch / simulation_step_s(&simulation));
    return true;
}

static bool add_lone_rate(Arena *arena, const Result *result, const Device *device, int count,
                          double *samples_per_s, Error *error) {
    Job *job = job_alone(arena, result);
    job->cluster.gpu = *device;
    job->cluster.gpu.memory_bytes = ENDLESS_BYTES;
    job->training.micro_batch = job->training.accumulation = 0;
    Search search;
    if (!search_plans(arena, job, (SearchOptions){.threads = 1, .ignores_memory = true}, &search, error)) {
        return false;
    }
    *samples_per_s += count * search.samples_per_s;
    return true;
}

static bool compare_with_whole_job(Arena *scratch, void *context, Error *error) {
    Result *result = context;
    const Cluster *cluster = &result->scenario.job.cluster;
    double ideal_per_s = 0;
    int usual = result->gpus;
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        const OtherGpus *others = &cluster->other_gpus.items[i];
        usual -= others->count;
        if (!add_lone_rate(scratch, result, &others->device, others->count, &ideal_per_s, error)) {
            return false;
        }
    }
    if (!add_lone_rate(scratch, result, &cluster->gpu, usual, &ideal_per_s, error)) {
        return false;
    }
    /* A split can give kernels a better shape, as when it pads the vocabulary. That is no gain from scaling.
     */
    result->scaling_efficiency = ideal_per_s > 0 ? fmin(result->samples_per_s / ideal_per_s, 1) : NAN;
    return true;
}

bool result_add_scaling(Result *result, Error *error) {
    if (result->scenario.job.kind->has_bounds) {
        /* One GPU's step may be too long to simulate, which leaves the figure unknown. */
        return arena_with_scratch(compare_with_whole_job, result, error) || error_is_users(error);
    }
    if (result->gpus == 1) {
        result->scaling_efficiency = 1;
        return true;
    }
    return arena_with_scratch(compare_with_share, result, error);
}
