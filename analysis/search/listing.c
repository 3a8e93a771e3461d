#include "analysis/search/listing.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>

#include "analysis/search/space.h"
#include "models/parallel/estimate/estimate.h"
#include "models/parallel/plan.h"
#include "models/spec/admits.h"
#include "models/spec/weights.h"
#include "sim/base/workers.h"

#define WORK_PER_PLAN 20
#define WORK_PER_SPLIT 1200 /* for each recomputation, with the few micro-batches that may fit */
#define USUAL_MICRO_BATCHES 4
#define USUAL_LAYERS 64
#define USUAL_TENSOR 8
/* A plan this much slower than the guess for a roomy one is of no interest. */
#define OF_INTEREST 1.1
#define ROOMY 0.9

typedef struct {
    const Job *job;
    Breadth breadth;
    Splits splits;
    IntList recomputes, schedules, micro_batches;
    Candidates *lists; /* for each split */
    IntList kin;       /* the first split of each tensor and expert degree, the likeliest first */
    /* For a sample. It only falls, so what one thread leaves out early, all leave out in the end. */
    _Atomic double horizon_s;
} Listing;

/* The work on the splits of one tensor and expert degree. */
typedef struct {
    Listing *listing;
    Candidates candidates;
    Job *trial;
    TransferTimes times;
    Plan plan;
    bool autocasts; /* it changes the layers, so such plans have profiles of their own */
    IntList pipelines;
    bool *hopeless;    /* for each of them, from this micro-batch on */
    double interest_s; /* for a sample: where there is no horizon, slower plans keep a rough estimate */
} Lister;

static bool is_valid(Arena *arena, Lister *lister) {
    plan_apply(&lister->plan, lister->trial);
    return plan_check(arena, lister->trial, cluster_gpus(&lister->trial->cluster), NULL, &(Error){0});
}

/* Those that the stack admits, without their estimates. */
static Candidates shardings_of(Arena *arena, Lister *lister) {
    const Job *job = lister->listing->job;
    Plan plan = lister->plan;
    Candidates admitted = {0};
    IntList zeros = space_zeros(arena, job, &plan);
    for (int z = 0; z < zeros.count; z++) {
        plan.zero = lister->trial->parallel.zero = zeros.items[z];
        IntList groups = space_shard_groups(arena, job, &plan);
        for (int g = 0; g < groups.count; g++) {
            plan.shard_group = lister->trial->parallel.shard_group = groups.items[g];
            StackVerdict verdict = stack_judge_proposal(job, lister->trial);
            if (verdict.passes && job_autocasts(lister->trial) == lister->autocasts) {
                ARRAY_PUSH(arena, &admitted,
                           (Candidate){plan, lister->trial->training.global_batch,
                                       .objections = verdict.objections});
            }
        }
    }
    return admitted;
}

/* Only the plans with the least are listed. */
static int shortcomings(const Job *job, const Candidate *candidate) {
    return (space_uses_pins(job, &candidate->plan) ? 0 : INT_MAX / 2) + candidate->objections;
}

static bool is_within(const Candidate *candidate, double horizon_s) {
    const Estimate *estimate = &candidate->estimate;
    return isinf(horizon_s) ||
           (estimate->least_fullness <= 1 && estimate->least_s / candidate->samples <= horizon_s);
}

static void learn_from(Lister *lister, const Candidate *candidate) {
    Listing *listing = lister->listing;
    if (listing->breadth == LIST_COMPLETE ||
        candidate->estimate.least_fullness >= ROOMY * (1 - listing->job->parallel.headroom)) {
        return;
    }
    double interest_s = OF_INTEREST * candidate->estimate.likely_s / candidate->samples;
    if (listing->breadth == LIST_HOPEFUL) {
        lister->interest_s = fmin(lister->interest_s, interest_s);
    } else if (shortcomings(listing->job, candidate) == 0) {
        double known_s = listing->horizon_s;
        while (interest_s < known_s &&
               !atomic_compare_exchange_weak(&listing->horizon_s, &known_s, interest_s)) {
        }
    }
}

/* Returns whether every one is hopeless. */
static bool list_shardings(Arena *arena, Lister *lister, const Profile *profile) {
    Candidates admitted = shardings_of(arena, lister);
    StageSplit split = admitted.count > 0 ? estimate_split(arena, lister->trial, profile) : (StageSplit){0};
    bool hopeless = true;
    for (int i = 0; i < admitted.count; i++) {
        Candidate candidate = admitted.items[i];
        lister->trial->parallel.zero = candidate.plan.zero;
        lister->trial->parallel.shard_group = candidate.plan.shard_group;
        double horizon_s = lister->listing->horizon_s;
        candidate.estimate =
            estimate_plan(arena, lister->trial, &split,
                          fmin(lister->interest_s, horizon_s) * candidate.samples / ESTIMATE_MARGIN);
        hopeless &= candidate.estimate.hopeless;
        if (is_within(&candidate, horizon_s)) {
            learn_from(lister, &candidate);
            ARRAY_PUSH(lister->times.arena, &lister->candidates, candidate);
        }
    }
    return hopeless;
}

static bool list_micro_batch(Arena *arena, void *context, Error *error) {
    (void)error;
    Lister *lister = context;
    const Job *job = lister->listing->job;
    Plan *plan = &lister->plan;
    Profile profile = {0};
    int expert_tensor = 0; /* of the profile: the one way in which a layer depends on the data degree */
    for (int p = 0; p < lister->pipelines.count; p++) {
        plan->pipeline = lister->pipelines.items[p];
        plan->data = cluster_gpus(&job->cluster) / plan->tensor / plan->context / plan->pipeline;
        plan->chunks = job->parallel.chunks;
        if (lister->hopeless[p] || job->training.global_batch % ((int64_t)plan->data * plan->micro_batch) ||
            !is_valid(arena, lister)) {
            continue;
        }
        Candidates admitted = shardings_of(arena, lister);
        if (admitted.count == 0) {
            continue;
        }
        plan_apply(&admitted.items[0].plan, lister->trial);
        lister->trial->training.global_batch = admitted.items[0].samples;
        if (job_expert_tensor(lister->trial) != expert_tensor || job->training.recompute_layers > 0) {
            expert_tensor = job_expert_tensor(lister->trial);
            profile = estimate_profile(arena, lister->trial, &lister->times);
        }
        Candidate *any = &admitted.items[0];
        double horizon_s = lister->listing->horizon_s;
        any->estimate = estimate_pipeline(lister->trial, &profile, horizon_s * any->samples);
        if (!is_within(any, horizon_s)) {
            lister->hopeless[p] = any->estimate.hopeless;
            continue;
        }
        IntList chunks = space_chunks(arena, job, plan, profile_layers(&profile));
        bool hopeless = lister->listing->breadth != LIST_COMPLETE;
        for (int c = 0; c < chunks.count; c++) {
            plan->chunks = chunks.items[c];
            if (is_valid(arena, lister)) {
                hopeless &= list_shardings(arena, lister, &profile);
            }
        }
        lister->hopeless[p] = hopeless;
    }
    return true;
}

static bool list_micro_batches(Arena *arena, Lister *lister, Error *error) {
    const Listing *listing = lister->listing;
    lister->pipelines = space_pipelines(arena, listing->job, &lister->plan);
    for (int autocasts = listing->job->stack.tuning.autocasts; autocasts >= 0; autocasts--) {
        lister->autocasts = autocasts;
        lister->hopeless = ARENA_NEW(arena, bool, lister->pipelines.count);
        for (int m = 0; m < listing->micro_batches.count; m++) {
            lister->plan.micro_batch = listing->micro_batches.items[m];
            if (!arena_with_scratch(list_micro_batch, lister, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool list_split(const WorkItem *item, Lister *lister, int index, Error *error) {
    const Listing *listing = lister->listing;
    const Job *job = listing->job;
    lister->candidates.count = 0;
    lister->plan = listing->splits.items[index];
    lister->plan.zero = job->parallel.zero;
    lister->plan.shard_group = job->parallel.shard_group;
    for (int r = 0; r < listing->recomputes.count; r++) {
        for (int s = 0; s < listing->schedules.count; s++) {
            lister->plan.recompute = listing->recomputes.items[r];
            lister->plan.schedule = listing->schedules.items[s];
            if (!list_micro_batches(item->scratch, lister, error)) {
                return false;
            }
        }
    }
    listing->lists[index] = lister->candidates;
    listing->lists[index].items =
        arena_copy(item->kept, lister->candidates.items, (size_t)lister->candidates.count, sizeof(Candidate));
    return true;
}

static bool are_kin(const Plan *a, const Plan *b) {
    return a->tensor == b->tensor && a->expert == b->expert;
}

/* Kin have the same data-parallel groups, which take long to lay on a large fabric, so they go together. */
static bool list_kin(const WorkItem *item, void *context, Error *error) {
    Listing *listing = context;
    const Job *job = listing->job;
    const Plan *splits = listing->splits.items;
    int first = listing->kin.items[item->index];
    Lister lister = {.listing = listing,
                     .interest_s = INFINITY,
                     .trial = arena_copy(item->scratch, job, 1, sizeof *job),
                     .times = {.arena = item->scratch, .job = job}};
    bool listed = fabric_build(item->scratch, &job->cluster, &lister.times.fabric, error);
    for (int i = first; listed && i < listing->splits.count; i++) {
        listed = !are_kin(&splits[i], &splits[first]) || list_split(item, &lister, i, error);
    }
    return listed;
}

/* The horizon closes in soonest when the widest tensor groups that stay in a node come first. */
static IntList find_kin(Arena *arena, const Job *job, const Splits *splits) {
    IntList firsts = {0}, kin = {0};
    for (int s = 0; s < splits->count; s++) {
        bool known = false;
        for (int k = 0; k < firsts.count && !known; k++) {
            known = are_kin(&splits->items[firsts.items[k]], &splits->items[s]);
        }
        if (!known) {
            ARRAY_PUSH(arena, &firsts, s);
        }
    }
    int widest = job->cluster.gpus_per_node < USUAL_TENSOR ? job->cluster.gpus_per_node : USUAL_TENSOR;
    for (int wide = 0; wide <= 1; wide++) {
        for (int k = firsts.count - 1; k >= 0; k--) {
            if ((splits->items[firsts.items[k]].tensor > widest) == wide) {
                ARRAY_PUSH(arena, &kin, firsts.items[k]);
            }
        }
    }
    return kin;
}

bool listing_make(Arena *arena, const Job *job, int threads, Breadth breadth, Listed *listed, Error *error) {
    Listing listing = {job,
                       breadth,
                       space_splits(arena, job),
                       space_recomputes(arena, job),
                       space_schedules(arena, job),
                       space_micro_batches(arena, job),
                       .horizon_s = INFINITY};
    listing.lists = ARENA_NEW(arena, Candidates, listing.splits.count);
    listing.kin = find_kin(arena, job, &listing.splits);
    if (!workers_run(arena, &(Workers){.threads = threads}, listing.kin.count, list_kin, &listing, NULL,
                     error)) {
        return false;
    }
    *listed = (Listed){.horizon_s = listing.horizon_s};
    Candidates *plans = &listed->plans;
    int least = INT_MAX;
    for (int s = 0; s < listing.splits.count; s++) {
        plans->capacity += listing.lists[s].count;
        for (int i = 0; i < listing.lists[s].count && least > 0; i++) {
            int own = shortcomings(job, &listing.lists[s].items[i]);
            least = own < least ? own : least;
        }
    }
    plans->items = ARENA_NEW(arena, Candidate, plans->capacity);
    for (int s = 0; s < listing.splits.count; s++) {
        for (int i = 0; i < listing.lists[s].count; i++) {
            Candidate *candidate = &listing.lists[s].items[i];
            candidate->order = plans->count;
            if (shortcomings(job, candidate) == least && is_within(candidate, listed->horizon_s)) {
                ARRAY_PUSH(arena, plans, *candidate);
            }
        }
    }
    return true;
}

double listing_work(Arena *arena, const Job *job) {
    Splits splits = space_splits(arena, job);
    double count = 0;
    for (int s = 0; s < splits.count; s++) {
        Plan plan = splits.items[s];
        plan.schedule = (int)job->parallel.schedule;
        IntList pipelines = space_pipelines(arena, job, &plan);
        for (int p = 0; p < pipelines.count; p++) {
            plan.pipeline = pipelines.items[p];
            plan.data = job_training_gpus(job) / plan.tensor / plan.context / plan.pipeline;
            IntList zeros = space_zeros(arena, job, &plan);
            plan.zero = zeros.items[zeros.count - 1];
            count += (double)space_chunks(arena, job, &plan, USUAL_LAYERS).count * zeros.count *
                     space_shard_groups(arena, job, &plan).count;
        }
    }
    count *= job->training.micro_batch ? 1 : USUAL_MICRO_BATCHES;
    return (WORK_PER_PLAN * count + (double)WORK_PER_SPLIT * splits.count) *
           space_recomputes(arena, job).count;
}
