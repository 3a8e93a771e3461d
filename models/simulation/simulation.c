#include "models/simulation/simulation.h"

#include "models/parallel/placement.h"
#include "models/simulation/kind.h"
#include "models/workforce/validate.h"

bool simulation_prepare(Arena *arena, Job *job, Simulation *simulation, Error *error) {
    *simulation = (Simulation){.job = job};
    if (job->kind->prepare
            ? !job->kind->prepare(arena, simulation, error)
            : !job->kind->build(arena, job, &simulation->workforce, &simulation->notes, error)) {
        return false;
    }
#ifdef RIGSIM_CHECKED
    if (!workforce_validate(arena, &simulation->workforce, error)) {
        return false;
    }
#endif
    if (!job->kind->prepare) {
        simulation->memory = memory_report(arena, job, &simulation->workforce);
    }
    return true;
}

/* With jitter, fewer ranks than this are quick enough one by one, and each keeps a row in the timeline. */
#define LEAST_RANKS_FOR_COHORTS 512

/* The ranks of a tensor group meet every few kernels, so the engine can run them as one
 * (sim/engine/cohort.h). */
static bool form_cohorts(Arena *arena, Simulation *simulation) {
    const Job *job = simulation->job;
    Workforce *workforce = &simulation->workforce;
    if (!job->kind->has_bounds || job->parallel.tensor == 1 ||
        workforce->participants.count < LEAST_RANKS_FOR_COHORTS) {
        return false;
    }
    Placement placement = placement_of(job, 0, NULL);
    for (int rank = 0; rank < workforce->participants.count; rank++) {
        RankPlace first = placement_place(&placement, rank);
        first.tensor = 0;
        workforce->participants.items[rank].cohort = placement_rank(&placement, first);
    }
    notes_add(arena, &simulation->notes, NOTE_REMARK, "simulation.fold",
              "Every rank draws its own jitter, but a timeline shows only the last of each tensor group; "
              "simulation.fold: false shows them all.");
    return true;
}

bool simulation_fold(Arena *arena, Simulation *simulation, Error *error) {
    const Job *job = simulation->job;
    /* Nodes without GPUs are wired as the others are. */
    Cluster *wired = arena_copy(arena, &job->cluster, 1, sizeof *wired);
    wired->nodes = job_nodes(job);
    if (!fabric_build(arena, wired, &simulation->fabric, error)) {
        return false;
    }
    fabric_note_unmeasured(arena, simulation->fabric, &simulation->notes);
    if (job->kind->adjust_links) {
        job->kind->adjust_links(job, simulation->fabric);
    }
    faults_degrade(arena, &job->faults, simulation->fabric, &simulation->notes);
    for (int p = 0; job->faults.slow_gpus.count > 0 && p < simulation->workforce.participants.count; p++) {
        Participant *participant = &simulation->workforce.participants.items[p];
        if (simulation->workforce.roles.items[participant->role].device) {
            participant->slowdown = faults_slowdown(&job->faults, participant->gpu);
        }
    }
    bool fold = job->simulation.fold && (job->simulation.jitter == 0 || form_cohorts(arena, simulation));
    simulation->folding = fold_workforce(arena, &simulation->workforce, simulation->fabric,
                                         job->software.collective_algorithm, fold);
    World *world = &simulation->folding.world;
    world->steps = job->simulation.steps;
    world->jitter = job->simulation.jitter;
    world->seed = (uint64_t)job->simulation.seed;
    return true;
}

bool simulation_run(Arena *arena, Simulation *simulation, const Observer *observer, Error *error) {
    return engine_run(arena, &simulation->folding.world, observer, &simulation->outcome, error);
}

double simulation_step_s(const Simulation *simulation) {
    int steps = simulation->folding.world.steps;
    const Picoseconds *ends_ps = simulation->outcome.step_ends_ps;
    return clock_to_s(ends_ps[steps] - ends_ps[0]) / steps;
}

bool simulation_finish(Arena *arena, Simulation *simulation, Error *error) {
    return simulation_fold(arena, simulation, error) && simulation_run(arena, simulation, NULL, error);
}

bool simulate_step_s(Arena *scratch, Job *job, double *step_s, Error *error) {
    Simulation simulation;
    if (!simulation_prepare(scratch, job, &simulation, error) ||
        !simulation_finish(scratch, &simulation, error)) {
        return false;
    }
    *step_s = simulation_step_s(&simulation);
    return true;
}
