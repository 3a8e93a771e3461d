#include "analysis/search/rl_splits.h"

#include <math.h>
#include <string.h>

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
    const Result *result;
    RlSplit *splits;
} Trials;

static bool tries_steady(const Result *result) {
    return rl_is_random(&result->scenario.job.rl) && result->events > MOST_EVENTS_WITH_DRAWS;
}

/* Leaves a rate of 0 where the job cannot be split so. */
static bool try_split(Arena *scratch, const Result *result, RlSplit *split, Error *error) {
    Job *job = arena_copy(scratch, &result->scenario.job, 1, sizeof *job);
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
    if (tries_steady(result)) {
        rl->steady = true;
        job->simulation.steps = rl_recorded_steps(job);
    }
    Simulation simulation;
    if (!simulation_prepare(scratch, job, &simulation, error)) {
        return error_is_users(error);
    }
    if (!simulation_fold(scratch, &simulation, error) || !simulation_run(scratch, &simulation, NULL, error)) {
        return error_is_users(error);
    }
    split->env_steps_per_s = job->training.global_batch / simulation_step_s(&simulation);
    split->fits = simulation.memory.fits;
    return true;
}

static bool try_item(const WorkItem *item, void *context, Error *error) {
    const Trials *trials = context;
    RlSplit *split = &trials->splits[item->index];
    return split->env_steps_per_s > 0 || try_split(item->scratch, trials->result, split, error);
}

/* The learners keep their tensor, context and pipeline degrees, so they give up whole replicas. */
static RlSplits list_splits(Arena *arena, const Result *result, RlSplit own) {
    static const double shares[] = {1 / 16.0, 1 / 8.0, 1 / 4.0, 3 / 8.0, 1 / 2.0, 3 / 4.0};
    const ParallelSpec *plan = &result->scenario.job.parallel;
    int replica = plan->tensor * plan->pipeline * plan->context, replicas = result->gpus / replica;
    bool *listed = ARENA_NEW(arena, bool, result->gpus + 1);
    for (int given_up = 0; given_up < replicas; given_up++) {
        bool wanted = replicas <= EVERY_SPLIT_UP_TO || given_up == 0;
        for (int i = 0; i < COUNT_OF(shares); i++) {
            wanted |= given_up == lround(shares[i] * replicas);
        }
        listed[result->gpus - (replicas - given_up) * replica] = wanted;
    }
    RlSplits splits = {0};
    for (int actors = RL_GPUS_SHARED; actors < result->gpus; actors++) {
        bool possible = actors == RL_GPUS_SHARED ? listed[0] : actors > 0 && listed[actors];
        if (actors == own.actor_gpus || possible) {
            ARRAY_PUSH(arena, &splits,
                       actors == own.actor_gpus ? own : (RlSplit){actors, .cpu_cores = own.cpu_cores});
        }
    }
    return splits;
}

static bool split_gpus(Arena *arena, Result *result, int threads, Error *error) {
    const Job *job = &result->scenario.job;
    RlFigures *figures = &result->rl;
    RlSplit own = {job->rl.actor_gpus, rl_layout(job).env_node_cores,
                   tries_steady(result) ? 0 : result->samples_per_s, result->memory.fits};
    RlSplits splits = list_splits(arena, result, own);
    if (!workers_run(arena, &(Workers){.threads = threads}, splits.count, try_item,
                     &(Trials){result, splits.items}, NULL, error)) {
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

static bool try_cores(Arena *arena, const Result *result, int cores, RlSplit *split, Error *error) {
    *split = (RlSplit){result->rl.best.actor_gpus, .cpu_cores = cores};
    return workers_run(arena, &(Workers){.threads = 1}, 1, try_item, &(Trials){result, split}, NULL, error);
}

/* Doubles the cores while that is worthwhile; if it never is, halves them while that costs nothing. */
static bool count_cores(Arena *arena, Result *result, Error *error) {
    RlFigures *figures = &result->rl;
    RlSplit ladder[2 * MOST_DOUBLINGS + 1];
    int own = MOST_DOUBLINGS, lowest = own, highest = own, enough = own;
    ladder[own] = figures->best;
    while (enough == highest && highest - own < MOST_DOUBLINGS &&
           2 * ladder[highest].cpu_cores <= MOST_CORES) {
        highest++;
        if (!try_cores(arena, result, 2 * ladder[enough].cpu_cores, &ladder[highest], error)) {
            return false;
        }
        enough += ladder[highest].env_steps_per_s > RL_WORTHWHILE_GAIN * ladder[enough].env_steps_per_s;
    }
    while (enough == lowest && lowest > 0 && ladder[lowest].cpu_cores > 1) {
        lowest--;
        if (!try_cores(arena, result, ladder[enough].cpu_cores / 2, &ladder[lowest], error)) {
            return false;
        }
        enough -= NOISE * ladder[lowest].env_steps_per_s >= ladder[own].env_steps_per_s;
    }
    for (int rung = lowest; rung <= highest; rung++) {
        ARRAY_PUSH(arena, &figures->core_counts, ladder[rung]);
    }
    figures->best = ladder[enough];
    if (enough > own && figures->best.actor_gpus == result->scenario.job.rl.actor_gpus) {
        result->cpu_cores_needed = figures->best.cpu_cores;
        result->bottleneck =
            arena_format(arena, "%.*s; %d cores a node would train %.1f× as fast.",
                         (int)strlen(result->bottleneck) - 1, result->bottleneck, figures->best.cpu_cores,
                         figures->best.env_steps_per_s / ladder[own].env_steps_per_s);
    }
    return true;
}

bool result_add_rl_splits(Arena *arena, Result *result, int threads, Error *error) {
    const RlSpec *rl = &result->scenario.job.rl;
    if (tries_steady(result)) {
        notes_add(arena, &result->scenario.notes, NOTE_APPROXIMATED, "rl.env",
                  "The job is large, so its splits were simulated with every batch of environments taking "
                  "its mean time.");
    }
    return !rl->enabled || (split_gpus(arena, result, threads, error) &&
                            (rl->env.device == ENVIRONMENT_ON_GPU || !result->rl.best.fits ||
                             count_cores(arena, result, error)));
}
