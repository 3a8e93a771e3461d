#include "analysis/search/search.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/run/trial.h"
#include "analysis/search/listing.h"
#include "analysis/search/scan.h"
#include "analysis/search/space.h"
#include "analysis/search/textbook.h"
#include "analysis/search/unbounded.h"
#include "models/parallel/estimate/rehearsal.h"

/* In the units of trial.h. For a fortieth of a second any gain is worth a simulation; after that, only one
 * beyond the tolerance. The most is a stop for the rare job whose bounds stay loose. */
#define EXACT_WORK 2e5
#define MOST_WORK 3e7
#define WORK_FOR_LEAST_MEMORY 3e4
#define WORK_PER_REHEARSED_OP 0.1
/* Folding the usual few finalists, for each GPU. */
#define WORK_PER_GPU 40

typedef struct {
    Arena *kept;
    const Job *job; /* for trials */
    SearchOptions options;
    Candidates all;
    Candidate **queue;
    int queued;
    double most_fullness; /* of those that the scan in hand may choose */
    Estimate *findings;   /* of that scan, for each in the queue */
    bool only_rehearses;
    Search *search;
} Searcher;

bool search_is_needed(const Job *job) {
    return job->parallel.search || !job->training.micro_batch;
}

double search_expected_work(Arena *arena, const Job *job) {
    /* It may spend as much again on what it has listed. */
    return 2 * listing_work(arena, job, listing_guess_count(arena, job)) +
           (double)WORK_PER_GPU * cluster_gpus(&job->cluster);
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

/* Those whose fullness may be above `least` and at most `most`. */
static void queue_up(Arena *arena, Searcher *searcher, double least, double most, SortKey *key) {
    searcher->queue = ARENA_NEW(arena, Candidate *, searcher->all.count);
    searcher->queued = 0;
    for (int i = 0; i < searcher->all.count; i++) {
        double fullness = searcher->all.items[i].estimate.least_fullness;
        if (fullness > least && fullness <= most) {
            searcher->queue[searcher->queued++] = &searcher->all.items[i];
        }
    }
    sort(arena, searcher->queue, searcher->queued, key);
}

static Scan scan_of(Searcher *searcher, const double *bounds) {
    return (Scan){.count = searcher->queued,
                  .bounds = bounds,
                  .context = searcher,
                  .keep = 1,
                  .most_work = searcher->options.effort * MOST_WORK,
                  .threads = searcher->options.threads};
}

static Measurement measure_time(Arena *scratch, void *context, int index, double to_beat, Error *error) {
    const Searcher *searcher = context;
    const Candidate *candidate = searcher->queue[index];
    Simulation simulation;
    if (!simulation_prepare(scratch, planned_job(scratch, searcher, &candidate->plan), &simulation, error)) {
        return (Measurement){.bound = INFINITY};
    }
    Measurement measured = {
        .bound = INFINITY, .bound_work = trial_preparing_work(&simulation), .value = INFINITY};
    Estimate *found = &searcher->findings[index];
    *found = candidate->estimate;
    found->least_fullness = memory_fullness(&simulation.memory);
    if (found->least_fullness > searcher->most_fullness || !simulation_fold(scratch, &simulation, error)) {
        return measured;
    }
    measured.bound_work += trial_folding_work(&simulation);
    if (!candidate->rehearsed && !searcher->options.exhaustive) {
        Rehearsal rehearsal = rehearse(scratch, &simulation.workforce, &simulation.folding.world);
        found->least_s = rehearsal.least_s;
        found->likely_s = rehearsal.likely_s;
        measured.bound_work += WORK_PER_REHEARSED_OP * rehearsal.ops;
    }
    measured.bound = searcher->options.exhaustive ? 0 : found->least_s / candidate->samples;
    if (searcher->only_rehearses) {
        measured.value = measured.bound;
    } else if (measured.bound < to_beat && simulation_run(scratch, &simulation, NULL, error)) {
        measured.value = simulation_step_s(&simulation) / candidate->samples;
        measured.value_work = (double)simulation.outcome.events;
    }
    return measured;
}

/* Scans the queue by time. What it learns of the plans is kept for later scans. */
static bool scan_times(Arena *arena, Searcher *searcher, Scan scan, ScanOutcome *outcome, Error *error) {
    /* The estimate costs every layer on the cluster's usual GPU, and another kind may be faster. */
    bool trusts_estimates = !searcher->options.exhaustive && searcher->job->cluster.other_gpus.count == 0;
    double *bounds = ARENA_NEW(arena, double, searcher->queued);
    double *tolerances = ARENA_NEW(arena, double, searcher->queued);
    Textbooks textbooks = textbook_plans(searcher->job);
    for (int i = 0; i < searcher->queued; i++) {
        const Candidate *candidate = searcher->queue[i];
        bounds[i] =
            trusts_estimates || candidate->rehearsed ? candidate->estimate.least_s / candidate->samples : 0;
        if (candidate->estimate.least_fullness > searcher->most_fullness && !searcher->options.exhaustive) {
            bounds[i] = INFINITY;
        }
        /* Nobody should be able to beat the choice with a plan that they know by heart. */
        bool exact =
            scan.to_beat == 0 && !searcher->only_rehearses && textbooks_hold(&textbooks, &candidate->plan);
        tolerances[i] = exact ? 0 : SEARCH_TOLERANCE;
    }
    scan.bounds = bounds;
    scan.tolerances = tolerances;
    scan.measure = measure_time;
    searcher->findings = ARENA_NEW(arena, Estimate, searcher->queued);
    if (!scan_run(arena, &scan, outcome, error)) {
        return false;
    }
    for (int i = 0; i < searcher->queued; i++) {
        Candidate *candidate = searcher->queue[i];
        if (outcome->measured[i] && searcher->findings[i].least_fullness > 0) {
            candidate->estimate = searcher->findings[i];
            candidate->rehearsed |= candidate->estimate.least_fullness <= searcher->most_fullness;
        }
    }
    searcher->search->work += outcome->work;
    searcher->search->simulated += searcher->only_rehearses ? 0 : outcome->valued;
    return true;
}

/* Pipelines are dear to simulate and hard to guess, so the likeliest are rehearsed and put in order first. */
static bool find_in_queue(Arena *arena, Searcher *searcher, Scan scan, ScanOutcome *outcome, Error *error) {
    if (searcher->queued > 1 && searcher->queue[0]->plan.pipeline > 1 && !searcher->options.exhaustive) {
        Scan rehearsals = scan;
        rehearsals.exact_work = 0;
        rehearsals.most_work /= 2;
        searcher->only_rehearses = true;
        if (!scan_times(arena, searcher, rehearsals, outcome, error)) {
            return false;
        }
        searcher->only_rehearses = false;
        sort(arena, searcher->queue, searcher->queued, likely_s_per_sample);
    }
    return scan_times(arena, searcher, scan, outcome, error);
}

static void take_best(const Searcher *searcher, const ScanOutcome *outcome) {
    for (int i = 0; i < outcome->best.count; i++) {
        ARRAY_PUSH(searcher->kept, &searcher->search->plans, searcher->queue[outcome->best.items[i]]->plan);
    }
}

static bool find_fastest(Arena *arena, Searcher *searcher, Error *error) {
    const SearchOptions *options = &searcher->options;
    searcher->most_fullness = options->ignores_memory ? INFINITY : 1 - searcher->job->parallel.headroom;
    queue_up(arena, searcher, -1, options->exhaustive ? INFINITY : searcher->most_fullness,
             likely_s_per_sample);
    Scan scan = scan_of(searcher, NULL);
    scan.keep = options->keep;
    scan.exact_work = options->effort * EXACT_WORK;
    ScanOutcome outcome;
    if (!find_in_queue(arena, searcher, scan, &outcome, error)) {
        return false;
    }
    take_best(searcher, &outcome);
    Search *search = searcher->search;
    search->fits = outcome.best.count > 0;
    double best = search->fits ? outcome.values[outcome.best.items[0]] : INFINITY;
    search->samples_per_s = 1 / best;
    search->doubt = outcome.least_unseen < best ? 1 - outcome.least_unseen / best : 0;
    return true;
}

/* A plan that the first scan never looked at could not win, whatever its memory. */
static bool find_tight(Arena *arena, Searcher *searcher, Error *error) {
    Search *search = searcher->search;
    queue_up(arena, searcher, searcher->most_fullness, 1, likely_s_per_sample);
    searcher->most_fullness = 1;
    Scan scan = scan_of(searcher, NULL);
    scan.to_beat = 1 / search->samples_per_s;
    ScanOutcome outcome;
    if (!find_in_queue(arena, searcher, scan, &outcome, error)) {
        return false;
    }
    if (outcome.best.count > 0) {
        int best = outcome.best.items[0];
        search->tight.plan = searcher->queue[best]->plan;
        search->tight.samples_per_s = 1 / outcome.values[best];
        search->tight.fullness = searcher->findings[best].least_fullness;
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
    queue_up(arena, searcher, -1, INFINITY, least_fullness);
    double *bounds = ARENA_NEW(arena, double, searcher->queued);
    for (int i = 0; !searcher->options.exhaustive && i < searcher->queued; i++) {
        bounds[i] = searcher->queue[i]->estimate.least_fullness;
    }
    Scan scan = scan_of(searcher, bounds);
    scan.measure = measure_memory;
    Search *search = searcher->search;
    bool is_moot = searcher->options.only_fitting && searcher->queued > 0 && bounds[0] > 1;
    scan.most_work = search->fits ? WORK_FOR_LEAST_MEMORY
                     : is_moot    ? 1
                                  : searcher->options.effort * EXACT_WORK;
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
    if (!resolve_headroom(scratch, job, error) ||
        !listing_make(scratch, job, searcher->options.threads, searcher->options.exhaustive, &searcher->all,
                      error)) {
        return false;
    }
    search->listed = searcher->all.count;
    search->work = listing_work(scratch, job, searcher->all.count);
    const SearchOptions *options = &searcher->options;
    if (!find_fastest(scratch, searcher, error) ||
        ((!search->fits || options->least_memory_too) && !find_smallest(scratch, searcher, error)) ||
        (search->fits && options->tries_tight && !find_tight(scratch, searcher, error))) {
        return false;
    }
    return search->plans.count > 0 || explain_no_plan(scratch, job, error);
}

bool search_plans(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error) {
    if (!job->kind->has_bounds) {
        return search_unbounded(arena, job, options, search, error);
    }
    options.keep = options.keep ? options.keep : 1;
    options.effort = options.exhaustive ? INFINITY : options.effort ? options.effort : 1;
    *search = (Search){0};
    Searcher searcher = {.kept = arena, .job = job, .options = options, .search = search};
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
        notes_add(
            arena, assumptions, NOTE_ASSUMED, "parallel",
            "The fastest plan that %s can start and that leaves parallel.headroom free, or else the leanest "
            "(parallel).",
            job_trains(&scenario->job) ? scenario->job.stack.label : "the engine");
    }
    if (search->fits && search->doubt > SEARCH_TOLERANCE) {
        notes_add(arena, assumptions, NOTE_APPROXIMATED, "parallel",
                  "Only the likeliest plans were simulated; 'rigsim plan --thorough' rules out the rest.");
    }
    return planned;
}

Choice search_choice(const Search *search) {
    return (Choice){.searched = search->listed > 0,
                    .most_time_missed = search->fits ? search->doubt : 0,
                    .unfinished = search->fits && search->doubt > SEARCH_TOLERANCE,
                    .listed = search->listed,
                    .simulated = search->simulated,
                    .work = search->work};
}
