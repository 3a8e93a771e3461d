#include "analysis/search/search.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/run/trial.h"
#include "analysis/search/listing.h"
#include "analysis/search/scan.h"
#include "analysis/search/space.h"
#include "analysis/search/unbounded.h"
#include "models/parallel/estimate/estimate.h"
#include "models/parallel/plan.h"

#define USUAL_FINALISTS 4
/* Schedules are followed until this many plans are likely to beat all the rest. */
#define CONTENDERS 24
#define MOST_FOLLOWED_PASSES 1e6
#define WORK_PER_FOLLOWED_PASS 0.15
#define WORK_FOR_LEAST_MEMORY 3e4
#define WORK_PER_PROFILE 500
/* Folding a finalist, for each GPU. */
#define WORK_PER_GPU 10
/* Below this, the doubt is smaller than any prediction's own error, and goes unsaid. */
#define NOTABLE_DOUBT 0.02

typedef struct {
    Arena *kept;
    const Job *job; /* for trials */
    SearchOptions options;
    bool trusts_times;
    Candidates all;
    Candidate **queue;
    int queued;
    Estimate *followed;
    Search *search;
} Searcher;

bool search_is_needed(const Job *job) {
    return job->parallel.search || !job->training.micro_batch;
}

double search_expected_work(Arena *arena, const Job *job) {
    /* It may spend as much again on what it has listed. */
    return 2 * listing_work(arena, job, listing_guess_count(arena, job)) +
           (double)USUAL_FINALISTS * WORK_PER_GPU * cluster_gpus(&job->cluster);
}

void search_hold_batch(Job *job) {
    TrainingSpec *training = &job->training;
    double batch = (double)training->accumulation * training->micro_batch * job->parallel.data;
    if (batch > 0 && batch <= 1e9) {
        training->global_batch = (int)batch;
        training->accumulation = 0;
    } else if (training->accumulation) {
        training->global_batch = 0;
    }
}

static Job *planned_job(Arena *arena, const Searcher *searcher, const Plan *plan) {
    Job *job = arena_copy(arena, searcher->job, 1, sizeof *job);
    plan_apply(plan, job);
    return job;
}

typedef double SortKey(const Candidate *candidate);

static double likely_s_per_sample(const Candidate *candidate) {
    return candidate->estimate.likely_s / candidate->samples;
}

static double least_fullness(const Candidate *candidate) {
    return candidate->estimate.least_fullness;
}

typedef struct {
    double key;
    Candidate *candidate;
} Keyed;

static int by_key(const void *a, const void *b) {
    const Keyed *first = a, *second = b;
    return first->key != second->key ? (first->key < second->key ? -1 : 1)
                                     : first->candidate->order - second->candidate->order;
}

/* Only one thread sorts, so each key is fetched once and not for every comparison. */
static void sort(Arena *arena, Candidate **candidates, int count, SortKey *key) {
    Keyed *keyed = ARENA_NEW(arena, Keyed, count);
    for (int i = 0; i < count; i++) {
        keyed[i] = (Keyed){key(candidates[i]), candidates[i]};
    }
    qsort(keyed, (size_t)count, sizeof *keyed, by_key);
    for (int i = 0; i < count; i++) {
        candidates[i] = keyed[i].candidate;
    }
}

static void queue_up(Arena *arena, Searcher *searcher, double most_fullness) {
    searcher->queue = ARENA_NEW(arena, Candidate *, searcher->all.count);
    searcher->queued = 0;
    for (int i = 0; i < searcher->all.count; i++) {
        if (searcher->all.items[i].estimate.least_fullness <= most_fullness) {
            searcher->queue[searcher->queued++] = &searcher->all.items[i];
        }
    }
}

static Scan scan_of(Searcher *searcher, const double *bounds) {
    return (Scan){.count = searcher->queued,
                  .bounds = bounds,
                  .context = searcher,
                  .keep = 1,
                  .least_values = 1,
                  .most_work = searcher->options.most_work,
                  .threads = searcher->options.threads};
}

static Measurement follow_schedule(Arena *scratch, void *context, int index, double to_beat, Error *error) {
    (void)to_beat;
    const Searcher *searcher = context;
    const Candidate *candidate = searcher->queue[index];
    Estimate *estimate = &searcher->followed[index];
    *estimate = candidate->estimate;
    const Plan *plan = &candidate->plan;
    double passes = 2.0 * candidate->samples / plan->data / plan->micro_batch * plan->pipeline * plan->chunks;
    double work = 0;
    if (plan->pipeline > 1 && passes <= MOST_FOLLOWED_PASSES) {
        Job *job = planned_job(scratch, searcher, &candidate->plan);
        TransferTimes times = {.arena = scratch, .job = job};
        if (!plan_check(scratch, job, cluster_gpus(&job->cluster), &(Notes){0}, error) ||
            !fabric_build(scratch, &job->cluster, &times.fabric, error)) {
            return (Measurement){.bound = INFINITY};
        }
        Profile profile = estimate_profile(scratch, job, &times);
        StageSplit split = estimate_split(scratch, job, &profile);
        estimate_follow_schedule(scratch, &split, estimate);
        work = WORK_PER_PROFILE + WORK_PER_FOLLOWED_PASS * passes;
    }
    return (Measurement){.value = estimate->likely_s / candidate->samples, .value_work = work};
}

/* Sums miss the bubbles that uneven stages cause, so the likeliest plans get a closer look and go first. */
static bool reorder_contenders(Arena *arena, Searcher *searcher, Error *error) {
    double *likely = ARENA_NEW(arena, double, searcher->queued);
    for (int i = 0; i < searcher->queued; i++) {
        likely[i] = likely_s_per_sample(searcher->queue[i]);
    }
    searcher->followed = ARENA_NEW(arena, Estimate, searcher->queued);
    Scan scan = scan_of(searcher, likely);
    scan.measure = follow_schedule;
    scan.keep = CONTENDERS + searcher->options.keep;
    ScanOutcome outcome;
    if (!scan_run(arena, &scan, &outcome, error)) {
        return false;
    }
    int count = 0;
    for (; count < searcher->queued && isfinite(outcome.values[count]); count++) {
        searcher->queue[count]->estimate = searcher->followed[count];
    }
    sort(arena, searcher->queue, count, likely_s_per_sample);
    searcher->search->work += outcome.work;
    return true;
}

static Measurement measure_time(Arena *scratch, void *context, int index, double to_beat, Error *error) {
    const Searcher *searcher = context;
    const Candidate *candidate = searcher->queue[index];
    Simulation simulation;
    if (!simulation_prepare(scratch, planned_job(scratch, searcher, &candidate->plan), &simulation, error)) {
        return (Measurement){.bound = INFINITY};
    }
    Measurement measured = {.bound_work = trial_preparing_work(&simulation), .value = INFINITY};
    if (memory_fullness(&simulation.memory) > 1) {
        measured.bound = INFINITY;
    } else if (searcher->trusts_times) {
        measured.bound = estimate_with_programs(&candidate->estimate, &simulation.workforce, simulation.job) /
                         candidate->samples;
    }
    if (measured.bound < to_beat && simulation_finish(scratch, &simulation, error)) {
        measured.value = simulation_step_s(&simulation) / candidate->samples;
        measured.value_work = trial_running_work(&simulation);
    }
    return measured;
}

static void take_best(const Searcher *searcher, const ScanOutcome *outcome) {
    for (int i = 0; i < outcome->best.count; i++) {
        ARRAY_PUSH(searcher->kept, &searcher->search->plans, searcher->queue[outcome->best.items[i]]->plan);
    }
}

static bool find_fastest(Arena *arena, Searcher *searcher, Error *error) {
    const SearchOptions *options = &searcher->options;
    queue_up(arena, searcher, options->exhaustive ? INFINITY : 1);
    sort(arena, searcher->queue, searcher->queued, likely_s_per_sample);
    if (!options->exhaustive && !reorder_contenders(arena, searcher, error)) {
        return false;
    }
    double *bounds = ARENA_NEW(arena, double, searcher->queued);
    for (int i = 0; searcher->trusts_times && i < searcher->queued; i++) {
        bounds[i] = searcher->queue[i]->estimate.least_s / searcher->queue[i]->samples;
    }
    Scan scan = scan_of(searcher, bounds);
    scan.measure = measure_time;
    scan.keep = options->keep;
    scan.least_values = USUAL_FINALISTS + options->keep - 1;
    ScanOutcome outcome;
    if (!scan_run(arena, &scan, &outcome, error)) {
        return false;
    }
    take_best(searcher, &outcome);
    Search *search = searcher->search;
    search->work += outcome.work;
    search->simulated = outcome.valued;
    search->fits = outcome.best.count > 0;
    if (search->fits) {
        double best = outcome.values[outcome.best.items[0]];
        search->samples_per_s = 1 / best;
        search->doubt = fmax(0, 1 - outcome.least_unseen / best);
    }
    return true;
}

static Measurement measure_memory(Arena *scratch, void *context, int index, double to_beat, Error *error) {
    (void)to_beat;
    const Searcher *searcher = context;
    Simulation simulation;
    if (!simulation_prepare(scratch, planned_job(scratch, searcher, &searcher->queue[index]->plan),
                            &simulation, error)) {
        return (Measurement){.bound = INFINITY};
    }
    return (Measurement){.value = memory_fullness(&simulation.memory),
                         .value_work = trial_preparing_work(&simulation)};
}

static bool find_smallest(Arena *arena, Searcher *searcher, Error *error) {
    queue_up(arena, searcher, INFINITY);
    sort(arena, searcher->queue, searcher->queued, least_fullness);
    double *bounds = ARENA_NEW(arena, double, searcher->queued);
    for (int i = 0; !searcher->options.exhaustive && i < searcher->queued; i++) {
        bounds[i] = searcher->queue[i]->estimate.least_fullness;
    }
    Scan scan = scan_of(searcher, bounds);
    scan.measure = measure_memory;
    Search *search = searcher->search;
    scan.most_work = search->fits                     ? WORK_FOR_LEAST_MEMORY
                     : searcher->options.only_fitting ? 1
                                                      : scan.most_work;
    ScanOutcome outcome;
    if (!scan_run(arena, &scan, &outcome, error)) {
        return false;
    }
    double fullness = outcome.best.count > 0 ? outcome.values[outcome.best.items[0]] : INFINITY;
    search->work += outcome.work;
    if (!search->fits) {
        take_best(searcher, &outcome);
        search->fits = fullness <= 1;
    }
    if (searcher->options.least_memory_too && fullness <= 1 && searcher->job->cluster.other_gpus.count == 0) {
        search->least_memory_bytes = fullness * searcher->job->cluster.gpu.memory_bytes;
    }
    return true;
}

/* The keys that are left open allow the plain plan, so whatever is wrong with that is the reason. */
static bool explain_no_plan(Arena *arena, const Job *job, Error *error) {
    Job *plain = arena_copy(arena, job, 1, sizeof *job);
    TrainingSpec *training = &plain->training;
    int gpus = cluster_gpus(&job->cluster), batch = training->global_batch;
    training->micro_batch = training->micro_batch ? training->micro_batch : 1;
    double one_pass = (double)plain->parallel.data * training->micro_batch;
    bool blames_batch = job->parallel.search && fmod(batch, one_pass) != 0 && one_pass <= 1e9;
    training->global_batch = blames_batch ? (int)one_pass : batch;
    Simulation simulation;
    if (!simulation_prepare(arena, plain, &simulation, error)) {
        return false;
    }
    if (!blames_batch) {
        return key_impossible(error, &job->parallel.origin, "search",
                              "%s offers no plan with these keys; write the plan out in full",
                              job->stack.label);
    }
    double below = floor(batch / one_pass) * one_pass;
    return key_impossible(error, &training->origin, "global_batch",
                          "no plan that %s offers shares a batch of %d evenly among %d GPUs%s; use %s%.0f",
                          job->stack.label, batch, gpus,
                          training->micro_batch > 1
                              ? arena_format(arena, " in micro-batches of %d", training->micro_batch)
                              : "",
                          below > 0 ? arena_format(arena, "%.0f or ", below) : "", below + one_pass);
}

static bool run_search(Arena *scratch, void *context, Error *error) {
    Searcher *searcher = context;
    Search *search = searcher->search;
    Job *job = trial_job(scratch, searcher->job);
    search_hold_batch(job);
    searcher->job = job;
    if (!listing_make(scratch, job, searcher->options.threads, searcher->options.exhaustive, &searcher->all,
                      error)) {
        return false;
    }
    search->listed = searcher->all.count;
    search->work = listing_work(scratch, job, searcher->all.count);
    /* A large space has many close contenders, and took long to list anyway. */
    searcher->options.most_work = fmax(searcher->options.most_work, search->work / 2);
    if (!find_fastest(scratch, searcher, error) ||
        ((!search->fits || searcher->options.least_memory_too) && !find_smallest(scratch, searcher, error))) {
        return false;
    }
    return search->plans.count > 0 || explain_no_plan(scratch, job, error);
}

bool search_plans(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error) {
    if (!job->kind->has_bounds) {
        return search_unbounded(arena, job, options, search, error);
    }
    options.keep = options.keep ? options.keep : 1;
    options.most_work = options.exhaustive  ? INFINITY
                        : options.most_work ? options.most_work
                                            : SEARCH_USUAL_WORK;
    *search = (Search){0};
    /* The estimate costs every layer on the cluster's usual GPU, and another kind may be faster. */
    bool trusts_times = !options.exhaustive && job->cluster.other_gpus.count == 0;
    Searcher searcher = {
        .kept = arena, .job = job, .options = options, .trusts_times = trusts_times, .search = search};
    return arena_with_scratch(run_search, &searcher, error);
}

static void explain_batch(Arena *arena, const Job *asked, const Job *planned, Notes *assumptions) {
    const TrainingSpec *training = &planned->training;
    int accumulation = asked->training.accumulation;
    if (training->accumulation) {
        notes_add(
            arena, assumptions, NOTE_ASSUMED, "training.global_batch",
            "With accumulation and no micro_batch, the global batch follows the plan, so plans were compared "
            "by throughput; give training.global_batch to hold it.");
    } else if (accumulation && job_micro_batches(planned) != accumulation) {
        notes_add(
            arena, assumptions, NOTE_ASSUMED, "training.global_batch",
            "The global batch stays %d (accumulation %d × micro-batch %d × %d replicas); a plan with fewer "
            "replicas accumulates longer.",
            training->global_batch, accumulation, training->micro_batch, asked->parallel.data);
    }
}

Scenario *search_scenario(Arena *arena, const Scenario *scenario, const Search *search, int rank) {
    Scenario *planned = arena_copy(arena, scenario, 1, sizeof *scenario);
    Notes *assumptions = &planned->assumptions;
    /* The list is shared with the original, so the next push must move it. */
    assumptions->capacity = assumptions->count;
    search_hold_batch(&planned->job);
    plan_apply(&search->plans.items[rank], &planned->job);
    explain_batch(arena, &scenario->job, &planned->job, assumptions);
    if (!scenario->job.parallel.search) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "training.micro_batch",
                  "The %s micro-batch (training.micro_batch).",
                  search->fits ? "fastest fitting" : "smallest");
    } else {
        /* One sentence for every outcome, so that the rows of a study share it. */
        notes_add(arena, assumptions, NOTE_ASSUMED, "parallel",
                  "The fastest plan that fits among those that %s offers, or else the leanest (parallel).",
                  scenario->job.stack.label);
        if (search->fits && !(search->doubt < NOTABLE_DOUBT)) {
            notes_add(
                arena, assumptions, NOTE_APPROXIMATED, "parallel",
                "Only the likeliest plans were simulated; 'rigsim plan --thorough' rules out the rest.");
        }
    }
    return planned;
}

Choice search_choice(const Search *search) {
    return (Choice){.searched = search->listed > 0,
                    .most_time_missed = search->doubt,
                    .unfinished = search->doubt > SEARCH_TOLERANCE,
                    .listed = search->listed,
                    .simulated = search->simulated,
                    .work = search->work};
}
