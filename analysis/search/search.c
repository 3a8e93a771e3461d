#include "analysis/search/search.h"

#include <math.h>

#include "analysis/run/trial.h"
#include "analysis/search/listing.h"
#include "analysis/search/searcher.h"
#include "analysis/search/unbounded.h"

/* Folding the usual few finalists, for each GPU. */
#define WORK_PER_GPU 40

bool search_is_needed(const Job *job) {
    return job->parallel.search || !job->training.micro_batch;
}

double search_expected_work(Arena *arena, const Job *job) {
    /* It may spend as much again on what it has listed. */
    return 2 * listing_work(arena, job) + (double)WORK_PER_GPU * cluster_gpus(&job->cluster);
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

static TooSlow find_too_slow(const Candidates *all, double most_s_per_sample) {
    TooSlow found = {.least_s_per_sample = INFINITY};
    double likeliest_s = INFINITY;
    for (const Candidate *one = all->items; one < all->items + all->count; one++) {
        if (one->estimate.least_fullness <= 1) {
            found.least_s_per_sample = fmin(found.least_s_per_sample, one->estimate.least_s / one->samples);
            found.likeliest =
                one->estimate.likely_s / one->samples < likeliest_s ? one->plan : found.likeliest;
            likeliest_s = fmin(likeliest_s, one->estimate.likely_s / one->samples);
        }
    }
    return isfinite(found.least_s_per_sample) && found.least_s_per_sample > most_s_per_sample ? found
                                                                                              : (TooSlow){0};
}

/* The estimate costs every layer on the cluster's usual GPU, and another kind may be faster. */
static bool trusts_bounds(const Searcher *searcher) {
    return !searcher->options.exhaustive && searcher->job->cluster.other_gpus.count == 0;
}

/* `horizon_s` is the listing's. */
static bool search_among(Arena *scratch, Searcher *searcher, Breadth breadth, double *horizon_s,
                         Error *error) {
    const Job *job = searcher->job;
    Search *search = searcher->search;
    Listed listed;
    if (!listing_make(scratch, job, searcher->options.threads, breadth, &listed, error)) {
        return false;
    }
    *horizon_s = listed.horizon_s;
    searcher->all = listed.plans;
    for (int i = 0; !trusts_bounds(searcher) && i < searcher->all.count; i++) {
        searcher->all.items[i].estimate.least_s = 0;
    }
    *search = (Search){.listed = searcher->all.count, .work = search->work + listing_work(scratch, job)};
    if (searcher->options.most_s_per_sample > 0) {
        search->too_slow = find_too_slow(&searcher->all, searcher->options.most_s_per_sample);
    }
    return search->too_slow.least_s_per_sample > 0 || searcher_choose(scratch, searcher, error);
}

static bool run_search(Arena *scratch, void *context, Error *error) {
    Searcher *searcher = context;
    const SearchOptions *options = &searcher->options;
    const Search *search = searcher->search;
    Job *job = trial_job(scratch, searcher->job);
    search_hold_batch(job);
    searcher->job = job;
    bool wants_one = options->keep == 1 && !options->least_memory_too && !options->ignores_memory;
    Breadth breadth = options->exhaustive                    ? LIST_COMPLETE
                      : wants_one && trusts_bounds(searcher) ? LIST_PROMISING
                                                             : LIST_HOPEFUL;
    double horizon_s = 0;
    if (!resolve_headroom(scratch, job, error) ||
        !search_among(scratch, searcher, breadth, &horizon_s, error)) {
        return false;
    }
    /* The guess that set the horizon may have been too hopeful, in time or in memory. But a search that ran
     * out of work would not have reached what lies beyond. */
    double certain_share = search->doubt > SEARCH_TOLERANCE ? 1 - search->doubt : 1;
    bool settled = search->too_slow.least_s_per_sample > 0 || isinf(horizon_s) ||
                   search->samples_per_s * horizon_s >= certain_share;
    if (!settled && !search_among(scratch, searcher, LIST_HOPEFUL, &horizon_s, error)) {
        return false;
    }
    return search->too_slow.least_s_per_sample > 0 || search->plans.count > 0 ||
           explain_no_plan(scratch, job, error);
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

const Result *search_trial(const Search *search, int rank) {
    return rank < search->trials.count ? search->trials.items[rank] : NULL;
}
