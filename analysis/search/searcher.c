#include "analysis/search/searcher.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/run/trial.h"
#include "analysis/search/scan.h"
#include "analysis/search/textbook.h"
#include "models/parallel/estimate/chain.h"
#include "models/parallel/estimate/rehearsal.h"

/* In the units of trial.h. For a fortieth of a second any gain is worth a simulation; after that, only one
 * beyond the tolerance. The most is a stop for the rare job whose bounds stay loose. */
#define EXACT_WORK 2e5
#define MOST_WORK 3e7
#define MOST_WORK_PER_GPU 100.0
#define WORK_FOR_LEAST_MEMORY 3e4
#define GPUS_SLOW_TO_FOLD 512
#define WORK_PER_REHEARSED_OP 0.1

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
                  .kept = searcher->kept,
                  .keep = 1,
                  .most_work = searcher->options.effort *
                               (MOST_WORK + MOST_WORK_PER_GPU * cluster_gpus(&searcher->job->cluster)),
                  .threads = searcher->options.threads};
}

static double tighten(Arena *arena, const Simulation *simulation, const World *world, Estimate *estimate) {
    Rehearsal rehearsal = rehearse(arena, &simulation->workforce, world);
    estimate->least_s = fmax(estimate->least_s, rehearsal.least_s);
    /* A world without links knows less of contention than the first guess did. */
    estimate->likely_s =
        world->resources > 0 ? rehearsal.likely_s : fmax(estimate->likely_s, rehearsal.likely_s);
    return WORK_PER_REHEARSED_OP * rehearsal.ops;
}

/* The first bound: on the folded world, or where folding takes long, on one rank of each stage. */
static bool take_first_look(Arena *arena, Simulation *simulation, Estimate *found, double *work,
                            Error *error) {
    int gpus = cluster_gpus(&simulation->job->cluster);
    World chain = {0};
    if (gpus < GPUS_SLOW_TO_FOLD
            ? !simulation_fold(arena, simulation, error)
            : !chain_world(arena, simulation->job, &simulation->workforce, &chain, error)) {
        return false;
    }
    *work += simulation->fabric ? trial_folding_work(simulation) : gpus;
    *work += tighten(arena, simulation, simulation->fabric ? &simulation->folding.world : &chain, found);
    return true;
}

static bool run_trial(const WorkItem *item, const Searcher *searcher, Simulation *simulation, Error *error) {
    if (!simulation_run(item->scratch, simulation, NULL, error)) {
        return false;
    }
    if (!searcher->options.keeps_trials || simulation_step_s(simulation) <= 0) {
        return true;
    }
    Result *trial = ARENA_NEW(item->kept, Result, 1);
    searcher->trials[item->index] = trial;
    return result_of_trial(item->kept, item->scratch, simulation, trial, error);
}

static Measurement measure_time(const WorkItem *item, void *context, double to_beat, Error *error) {
    const Searcher *searcher = context;
    const Candidate *candidate = searcher->queue[item->index];
    Arena *scratch = item->scratch;
    Measurement measured = {.bound = INFINITY, .value = INFINITY};
    Simulation simulation;
    if (!simulation_prepare(scratch, planned_job(scratch, searcher, &candidate->plan), &simulation, error)) {
        return measured;
    }
    measured.bound_work = trial_preparing_work(&simulation);
    Estimate *found = &searcher->findings[item->index];
    *found = candidate->estimate;
    found->least_fullness = memory_fullness(&simulation.memory);
    bool looks = !candidate->rehearsed && !searcher->options.exhaustive;
    if (found->least_fullness > searcher->most_fullness ||
        (looks && !take_first_look(scratch, &simulation, found, &measured.bound_work, error))) {
        return measured;
    }
    measured.bound = found->least_s / candidate->samples;
    if (searcher->only_rehearses || measured.bound >= to_beat) {
        measured.value = measured.bound;
        return measured;
    }
    if (!simulation.fabric) {
        if (!simulation_fold(scratch, &simulation, error)) {
            return measured;
        }
        Estimate closer = *found;
        bool was_rough =
            cluster_gpus(&simulation.job->cluster) >= GPUS_SLOW_TO_FOLD && !searcher->options.exhaustive;
        measured.closer_work =
            trial_folding_work(&simulation) +
            (was_rough ? tighten(scratch, &simulation, &simulation.folding.world, &closer) : 0);
        measured.closer_bound = closer.least_s / candidate->samples;
    }
    if (measured.closer_bound < to_beat && run_trial(item, searcher, &simulation, error)) {
        measured.value = simulation_step_s(&simulation) / candidate->samples;
        measured.value_work = (double)simulation.outcome.events;
    }
    return measured;
}

/* Scans the queue by time. What it learns of the plans is kept for later scans. */
static bool scan_times(Arena *arena, Searcher *searcher, Scan scan, ScanOutcome *outcome, Error *error) {
    double *bounds = ARENA_NEW(arena, double, searcher->queued);
    double *tolerances = ARENA_NEW(arena, double, searcher->queued);
    Textbooks textbooks = textbook_plans(searcher->job);
    for (int i = 0; i < searcher->queued; i++) {
        const Candidate *candidate = searcher->queue[i];
        bounds[i] = candidate->estimate.least_s / candidate->samples;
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
    searcher->trials = ARENA_NEW(arena, const Result *, searcher->queued);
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
    for (int i = 0; i < outcome.best.count; i++) {
        ARRAY_PUSH(searcher->kept, &search->trials, searcher->trials[outcome.best.items[i]]);
    }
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

static Measurement measure_memory(const WorkItem *item, void *context, double to_beat, Error *error) {
    Arena *scratch = item->scratch;
    (void)to_beat;
    const Searcher *searcher = context;
    Simulation simulation;
    if (!simulation_prepare(scratch, planned_job(scratch, searcher, &searcher->queue[item->index]->plan),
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

bool searcher_choose(Arena *arena, Searcher *searcher, Error *error) {
    const SearchOptions *options = &searcher->options;
    const Search *search = searcher->search;
    return find_fastest(arena, searcher, error) &&
           ((search->fits && !options->least_memory_too) || find_smallest(arena, searcher, error)) &&
           (!search->fits || !options->tries_tight || find_tight(arena, searcher, error));
}
