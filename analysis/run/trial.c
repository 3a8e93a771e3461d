#include "analysis/run/trial.h"

#include <math.h>

/* In events, from profiles of small and large jobs. */
#define WORK_PER_ROLE 600
#define WORK_PER_LAYER 30 /* thrice that when each fetches its weights */
#define USUAL_LAYERS 60
#define WORK_PER_RANK 0.2
#define WORK_PER_PASS 0.3
#define WORK_PER_OP 0.5
#define WORK_PER_LAID_RANK 2

Job *trial_job(Arena *arena, const Job *job) {
    Job *trial = arena_copy(arena, job, 1, sizeof *job);
    SimulationSpec *simulation = &trial->simulation;
    simulation->steps = GIVEN(simulation, steps) || simulation->jitter > 0 ? 1 : simulation->steps;
    simulation->jitter = 0;
    simulation->fold = true;
    return trial;
}

double trial_preparing_work(const Simulation *simulation) {
    const Job *job = simulation->job;
    double passes = 2.0 * job_micro_batches(job) * job->parallel.pipeline * job->parallel.chunks;
    const TransformerSpec *transformer = &job->model.transformer;
    int layers = model_traits(&job->model).form == FORM_TRANSFORMER
                     ? transformer->layers + transformer->encoder_layers
                     : USUAL_LAYERS;
    bool fetches = job->parallel.zero > 1 || job->training.offload == OFFLOAD_ALL;
    return WORK_PER_ROLE * sqrt(simulation->workforce.roles.count) +
           WORK_PER_LAYER * (fetches ? 3.0 : 1.0) * layers +
           WORK_PER_RANK * simulation->workforce.participants.count + WORK_PER_PASS * passes;
}

double trial_folding_work(const Simulation *simulation) {
    const Workforce *workforce = &simulation->workforce;
    return WORK_PER_LAID_RANK * (double)workforce->participants.count * workforce->families.count;
}

double trial_running_work(const Simulation *simulation) {
    return (double)simulation->outcome.events + trial_folding_work(simulation);
}

double trial_expected_work(const Simulation *simulation) {
    const Workforce *workforce = &simulation->workforce;
    double ops = 0;
    for (int r = 0; r < workforce->roles.count; r++) {
        ops += workforce->roles.items[r].threads.items[0].step->executed_ops;
    }
    return WORK_PER_OP * ops * (workforce->warmup_steps + simulation->job->simulation.steps) +
           trial_folding_work(simulation);
}

double memory_fullness(const MemoryReport *memory) {
    double device = memory->needed_bytes / memory->capacity_bytes;
    return memory->host_fits ? device : fmax(device, memory->host_bytes / memory->host_capacity_bytes);
}
