#include "analysis/search/unbounded.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/run/trial.h"
#include "analysis/search/space.h"
#include "models/spec/admits.h"
#include "sim/base/workers.h"

/* Of plans this close, the simplest wins. */
#define TIE 1e-4
#define WORTHWHILE_SAVING 0.05
/* In the units of trial.h, for a plan of a job that generates: the engine's events are the least of it. */
#define WORK_OF_GENERATING 3e5

typedef struct {
    Plan plan;
    int order;
    double step_s; /* or what else its kind ranks by; INFINITY when it lacks the headroom */
    bool fits;
    double fullness; /* INFINITY when the plan is impossible */
} TriedPlan;

typedef struct {
    const Job *job;
    ARRAY(TriedPlan) plans;
} PlainSearch;

typedef struct {
    const PlainSearch *search;
    TriedPlan tried;
} Attempt;

static bool attempt(Arena *scratch, void *context, Error *error) {
    Attempt *attempt = context;
    TriedPlan *tried = &attempt->tried;
    Job *job = arena_copy(scratch, attempt->search->job, 1, sizeof *job);
    plan_apply(&tried->plan, job);
    Simulation simulation;
    tried->step_s = tried->fullness = INFINITY;
    tried->fits = false;
    if (!simulation_prepare(scratch, job, &simulation, error)) {
        return error_is_users(error);
    }
    if (job_trains(job) && !stack_admits_proposal(attempt->search->job, job)) {
        return true;
    }
    tried->plan.micro_batch = job->training.micro_batch;
    tried->fullness = memory_fullness(&simulation.memory);
    tried->fits = simulation.memory.fits;
    bool roomy = tried->fits && tried->fullness <= 1 - job->parallel.headroom;
    bool has_rivals = attempt->search->plans.count > 1 || tried->plan.pipeline > 1;
    if (!roomy || !has_rivals) {
        tried->step_s = roomy ? 0 : INFINITY;
        return true;
    }
    if (job->kind->rank_s) {
        return job->kind->rank_s(scratch, &simulation, &tried->step_s, error);
    }
    job->kind->expose_plan(job);
    return simulate_step_s(scratch, job, &tried->step_s, error);
}

/* Each halving saves half as much memory as the one before, so all the rest save no more than the last. */
static bool is_hopeless(double fullness, double halved_fullness) {
    double saved = fullness - halved_fullness;
    return halved_fullness - 2 * saved > 1 && saved < WORTHWHILE_SAVING * fullness;
}

/* Halves the micro-batch until it fits, and in a pipeline for as long as that shortens the step. */
static bool choose_micro_batch(const WorkItem *item, void *context, Error *error) {
    const PlainSearch *search = context;
    TriedPlan *best = &search->plans.items[item->index];
    Attempt next = {search, *best};
    for (bool first = true;; first = false) {
        if (!arena_with_scratch(attempt, &next, error)) {
            return false;
        }
        const TriedPlan *tried = &next.tried;
        bool fitted = !first && isfinite(best->step_s);
        if (fitted && tried->step_s >= best->step_s * (1 - TIE)) {
            return true;
        }
        if (!first && isinf(tried->step_s) && is_hopeless(best->fullness, tried->fullness)) {
            return true;
        }
        *best = first || isfinite(tried->fullness) ? *tried : *best;
        if (search->job->training.micro_batch || tried->plan.micro_batch <= 1 || isinf(tried->fullness) ||
            (isfinite(tried->step_s) && tried->plan.pipeline == 1)) {
            return true;
        }
        next.tried.plan.micro_batch = (tried->plan.micro_batch + 1) / 2;
    }
}

static void list_pipelines(Arena *arena, PlainSearch *search, const Job *job, Plan plan) {
    IntList pipelines = space_pipelines(arena, job, &plan);
    for (int p = 0; p < pipelines.count; p++) {
        plan.pipeline = pipelines.items[p];
        plan.data = job_training_gpus(job) / plan.tensor / plan.context / plan.pipeline;
        IntList zeros = space_zeros(arena, job, &plan);
        for (int z = 0; plan.data > 0 && z < zeros.count; z++) {
            plan.zero = zeros.items[z];
            ARRAY_PUSH(arena, &search->plans, (TriedPlan){plan, .order = search->plans.count});
        }
    }
}

static void list_plans(Arena *arena, PlainSearch *search, const Job *job) {
    Splits splits = space_splits(arena, job);
    IntList recomputes = space_recomputes(arena, job);
    for (int r = 0; r < recomputes.count; r++) {
        for (int s = 0; s < splits.count; s++) {
            Plan plan = splits.items[s];
            plan.schedule = (int)job->parallel.schedule;
            plan.chunks = job->parallel.chunks;
            plan.shard_group = job->parallel.shard_group;
            plan.micro_batch = job->training.micro_batch;
            plan.recompute = recomputes.items[r];
            plan.actor_gpus = job->rl.actor_gpus;
            plan.generator_tensor = job->inference.tensor;
            list_pipelines(arena, search, job, plan);
        }
    }
}

/* A job that does not train has no more to choose than its kind's variants. */
static void list_variants(Arena *arena, PlainSearch *search) {
    Job *own = arena_copy(arena, search->job, 1, sizeof *own);
    Jobs variants = own->kind->variants ? own->kind->variants(arena, own) : (Jobs){own, 1, 1};
    for (const Job *job = variants.items; job < variants.items + variants.count; job++) {
        const ParallelSpec *laid = &job->parallel;
        if (job_trains(job)) {
            list_plans(arena, search, job);
        } else {
            Plan plan = {laid->data,   laid->tensor, laid->pipeline,  1,
                         laid->expert, .chunks = 1,  .micro_batch = 1};
            ARRAY_PUSH(arena, &search->plans, (TriedPlan){plan, .order = search->plans.count});
        }
    }
}

static double rank_of(const TriedPlan *plan) {
    return plan->step_s > 0 ? round(log(plan->step_s) / TIE) : -INFINITY;
}

static int better_first(const void *a, const void *b) {
    const TriedPlan *first = a, *second = b;
    if (rank_of(first) != rank_of(second)) {
        return rank_of(first) < rank_of(second) ? -1 : 1;
    }
    if (first->fits != second->fits) {
        return first->fits ? -1 : 1;
    }
    if (isinf(first->step_s) && first->fullness != second->fullness) {
        return first->fullness < second->fullness ? -1 : 1;
    }
    return first->order - second->order;
}

static Job *steady_job(Arena *arena, const Job *job) {
    Job *steady = trial_job(arena, job);
    if (steady->kind->calm) {
        steady->kind->calm(steady);
    }
    steady->simulation.steps = 1;
    return steady;
}

bool search_unbounded(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error) {
    Job *steady = steady_job(arena, job);
    PlainSearch own = {.job = steady};
    list_variants(arena, &own);
    if (!workers_run(arena, &(Workers){.threads = options.threads}, own.plans.count, choose_micro_batch, &own,
                     NULL, error)) {
        return false;
    }
    TriedPlan *plans = own.plans.items;
    if (own.plans.count > 0) {
        qsort(plans, (size_t)own.plans.count, sizeof *plans, better_first);
    }
    if (own.plans.count == 0 || isinf(plans[0].fullness)) {
        /* The keys that are left open allow the plain plan, so whatever is wrong with that is the reason. */
        Simulation simulation;
        return simulation_prepare(arena, steady, &simulation, error) &&
               key_impossible(error, &job->parallel.origin, "search",
                              "%s offers no plan with these keys; write the plan out in full",
                              job_trains(job) ? job->stack.label : "The engine");
    }
    *search = (Search){.fits = plans[0].fits, .listed = own.plans.count};
    search->samples_per_s =
        plans[0].step_s > 0 && job_trains(job) ? job->training.global_batch / plans[0].step_s : 0;
    search->work = job->inference.engine ? WORK_OF_GENERATING * own.plans.count : 0;
    for (int i = 0; i < own.plans.count; i++) {
        search->simulated += isfinite(plans[i].step_s);
        if (i == 0 || (i < options.keep && isfinite(plans[i].step_s))) {
            ARRAY_PUSH(arena, &search->plans, plans[i].plan);
        }
    }
    return true;
}
