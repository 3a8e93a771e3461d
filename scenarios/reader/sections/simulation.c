#include "scenarios/reader/sections/section.h"

#define DEFAULT_SEED 1
#define STEPS_WITH_JITTER 10

static bool resolve_simulation(Arena *arena, Scenario *scenario, Error *error) {
    (void)error;
    SimulationSpec *simulation = &scenario->job.simulation;
    const Job *job = &scenario->job;
    int steps = job->kind->recorded_steps && job->model.name ? job->kind->recorded_steps(job) : 1;
    DEFAULT_TO(simulation, steps,
               simulation->jitter > 0 && steps < STEPS_WITH_JITTER ? STEPS_WITH_JITTER : steps);
    DEFAULT_TO(simulation, seed, DEFAULT_SEED);
    DEFAULT_TO(simulation, fold, true);
    scenario->job.cluster.placement_seed = simulation->seed;
    if (simulation->seed != DEFAULT_SEED && simulation->jitter == 0 &&
        job->cluster.placement != NODES_SCATTERED && !(job->kind->is_random && job->kind->is_random(job))) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "simulation.seed",
                  "simulation.seed has no effect while simulation.jitter is 0.");
    }
    return true;
}

static bool resolve_faults(Arena *arena, Scenario *scenario, Error *error) {
    (void)arena;
    return faults_resolve(&scenario->job.faults, &scenario->job.cluster, &scenario->impossible, error);
}

const Section simulation_section = {"simulation",     "How the simulator runs.",
                                    &simulation_keys, offsetof(Scenario, job.simulation),
                                    .hardware = true, .resolve = resolve_simulation};

const Section faults_section = {"faults",          "Slow GPUs and degraded links.",
                                &faults_keys,      offsetof(Scenario, job.faults),
                                .per_entry = true, .resolve = resolve_faults};
