#include <math.h>
#include <string.h>

#include "models/jobs/rl/figures.h"
#include "models/jobs/rl/layout.h"
#include "sim/base/workers.h"

#define EVERY_SPLIT_UP_TO 8 /* replicas */
#define MOST_DOUBLINGS 8
#define MOST_CORES 1000000
/* The job's own split stays the best unless another beats it by more than the draws can. */
#define NOISE 1.01
/* A job that took more is tried with steady environments, which fold. */
#define MOST_EVENTS_WITH_DRAWS 150000

typedef struct {
    const Job *job;
    const Measures *measures;
    RlSplit *splits;
} Trials;

static bool tries_steady(const Job *job, const Measures *measures) {
    return rl_is_random(&job->rl) && measures->events > MOST_EVENTS_WITH_DRAWS;
}

/* Leaves a rate of 0 where the job cannot be split so. */
static bool try_split(Arena *scratch, const Job *given, const Measures *measures, RlSplit *split,
                      Error *error) {
    Job *job = arena_copy(scratch, given, 1, sizeof *job);
    RlSpec *rl = &job->rl;
    if (rl->env.device == ENVIRONMENT_ON_GPU && rl->env.batch == 0) {
        /* Fewer GPUs would not step more environments for nothing. */
        rl->env.batch = (int)ceil(rl_layout(job).group_envs);
    }
    *(rl->cpu_nodes > 0 ? &rl->cpu_node_cores : &job->cluster.host.cpu_cores) = split->cpu_cores;
    if (split->actor_gpus != rl->actor_gpus) {
        ParallelSpec *plan = &job->parallel;
        int passes = (rl_learner_samples(job) + job->training.micro_batch - 1) / job->training.micro_batch;
        rl->actor_gpus = split->actor_gpus;
        plan->data = job_training_gpus(job) / (plan->tensor * plan->pipeline * plan->context);
        job->training.micro_batch = (rl_learner_samples(job) + passes - 1) / passes;
    }
    if (tries_steady(job, measures)) {
        rl->steady = true;
        job->simulation.steps = rl_recorded_steps(job);
    }
    Simulation simulation;
    if (!simulation_prepare(scratch, job, &simulation, error) ||
        !simulation_finish(scratch, &simulation, error)) {
        return error_is_users(error);
    }
    split->env_steps_per_s = job->training.global_batch / simulation_step_s(&simulation);
    split->fits = simulation.memory.fits;
    return true;
}

static bool try_item(const WorkItem *item, void *context, Error *error) {
    const Trials *trials = context;
    RlSplit *split = &trials->splits[item->index];
    return split->env_steps_per_s > 0 ||
           try_split(item->scratch, trials->job, trials->measures, split, error);
}

/* The learners keep their tensor, context and pipeline degrees, so they give up whole replicas. */
static RlSplits list_splits(Arena *arena, const Job *job, const Measures *measures, RlSplit own) {
    static const double shares[] = {1 / 16.0, 1 / 8.0, 1 / 4.0, 3 / 8.0, 1 / 2.0, 3 / 4.0};
    const ParallelSpec *plan = &job->parallel;
    int replica = plan->tensor * plan->pipeline * plan->context, replicas = measures->gpus / replica;
    bool *listed = ARENA_NEW(arena, bool, measures->gpus + 1);
    for (int given_up = 0; given_up < replicas; given_up++) {
        bool wanted = replicas <= EVERY_SPLIT_UP_TO || given_up == 0;
        for (int i = 0; i < COUNT_OF(shares); i++) {
            wanted |= given_up == lround(shares[i] * replicas);
        }
        listed[measures->gpus - (replicas - given_up) * replica] = wanted;
    }
    RlSplits splits = {0};
    for (int actors = RL_GPUS_SHARED; actors < measures->gpus; actors++) {
        bool possible = actors == RL_GPUS_SHARED ? listed[0] : actors > 0 && listed[actors];
        if (actors == own.actor_gpus || possible) {
            ARRAY_PUSH(arena, &splits,
                       actors == own.actor_gpus ? own : (RlSplit){actors, .cpu_cores = own.cpu_cores});
        }
    }
    return splits;
}

static bool split_gpus(Arena *arena, const Job *job, Measures *measures, int threads, Error *error) {
    RlFigures *figures = measures->details;
    RlSplit own = {job->rl.actor_gpus, rl_layout(job).env_node_cores,
                   tries_steady(job, measures) ? 0 : measures->samples_per_s, measures->fits};
    RlSplits splits = list_splits(arena, job, measures, own);
    if (!workers_run(arena, &(Workers){.threads = threads}, splits.count, try_item,
                     &(Trials){job, measures, splits.items}, NULL, error)) {
        return false;
    }
    for (int i = 0; i < splits.count; i++) {
        own = splits.items[i].actor_gpus == own.actor_gpus ? splits.items[i] : own;
    }
    figures->best = own;
    double to_beat = own.fits ? NOISE * own.env_steps_per_s : 0;
    for (int i = 0; i < splits.count; i++) {
        RlSplit split = splits.items[i];
        if (split.env_steps_per_s > 0) {
            ARRAY_PUSH(arena, &figures->gpu_splits, split);
        }
        if (split.fits && split.env_steps_per_s > to_beat) {
            figures->best = split;
            to_beat = split.env_steps_per_s;
        }
    }
    return true;
}

static bool try_cores(Arena *arena, const Job *job, const Measures *measures, int cores, RlSplit *split,
                      Error *error) {
    *split = (RlSplit){figures_of(measures)->best.actor_gpus, .cpu_cores = cores};
    return workers_run(arena, &(Workers){.threads = 1}, 1, try_item, &(Trials){job, measures, split}, NULL,
                       error);
}

/* Doubles the cores while that is worthwhile; if it never is, halves them while that costs nothing. */
static bool count_cores(Arena *arena, const Job *job, Measures *measures, Error *error) {
    RlFigures *figures = measures->details;
    RlSplit ladder[2 * MOST_DOUBLINGS + 1];
    int own = MOST_DOUBLINGS, lowest = own, highest = own, enough = own;
    ladder[own] = figures->best;
    while (enough == highest && highest - own < MOST_DOUBLINGS &&
           2 * ladder[highest].cpu_cores <= MOST_CORES) {
        highest++;
        if (!try_cores(arena, job, measures, 2 * ladder[enough].cpu_cores, &ladder[highest], error)) {
            return false;
        }
        enough += ladder[highest].env_steps_per_s > RL_WORTHWHILE_GAIN * ladder[enough].env_steps_per_s;
    }
    while (enough == lowest && lowest > 0 && ladder[lowest].cpu_cores > 1) {
        lowest--;
        if (!try_cores(arena, job, measures, ladder[enough].cpu_cores / 2, &ladder[lowest], error)) {
            return false;
        }
        enough -= NOISE * ladder[lowest].env_steps_per_s >= ladder[own].env_steps_per_s;
    }
    for (int rung = lowest; rung <= highest; rung++) {
        ARRAY_PUSH(arena, &figures->core_counts, ladder[rung]);
    }
    figures->best = ladder[enough];
    if (enough > own && figures->best.actor_gpus == job->rl.actor_gpus) {
        measures->cpu_cores_needed = figures->best.cpu_cores;
        measures->bottleneck =
            arena_format(arena, "%.*s; %d cores a node would train %.1f× as fast.",
                         (int)strlen(measures->bottleneck) - 1, measures->bottleneck, figures->best.cpu_cores,
                         figures->best.env_steps_per_s / ladder[own].env_steps_per_s);
    }
    return true;
}

bool rl_explore(Arena *arena, const Job *job, int threads, Measures *measures, Notes *notes, Error *error) {
    const RlSpec *rl = &job->rl;
    if (tries_steady(job, measures)) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "rl.env",
                  "The job is large, so its splits were simulated with every batch of environments taking "
                  "its mean time.");
    }
    return split_gpus(arena, job, measures, threads, error) &&
           (rl->env.device == ENVIRONMENT_ON_GPU || !figures_of(measures)->best.fits ||
            count_cores(arena, job, measures, error));
}
