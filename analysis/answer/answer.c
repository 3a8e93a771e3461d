#include "analysis/answer/answer.h"

#include "analysis/answer/input_cure.h"
#include "analysis/answer/scaling.h"
#include "analysis/cost/projection.h"
#include "analysis/search/search.h"
#include "models/parallel/plan.h"

static void add_tight_plan(Arena *arena, const Search *search, Result *result) {
    double chosen_per_s = search->samples_per_s > 0 ? search->samples_per_s : result->samples_per_s;
    result->choice.tight_speedup = 1;
    if (search->tight.samples_per_s > chosen_per_s * (1 + SEARCH_TOLERANCE)) {
        Job *job = arena_copy(arena, &result->scenario.job, 1, sizeof *job);
        plan_apply(&search->tight.plan, job);
        result->choice.tight_plan = plan_text(arena, job);
        result->choice.tight_speedup = search->tight.samples_per_s / chosen_per_s;
        result->choice.tight_headroom = 1 - search->tight.fullness;
    }
}

/* Nobody plans for a fault, so the plan is the healthy cluster's. */
static bool answer_with_faults(Arena *arena, const Scenario *scenario, AnswerOptions options, Result *result,
                               Error *error) {
    Scenario *planned = arena_copy(arena, scenario, 1, sizeof *planned);
    planned->job.faults = (FaultsSpec){0};
    Result *healthy = ARENA_NEW(arena, Result, 1);
    AnswerOptions unwatched = options;
    unwatched.recorder = NULL;
    if (!answer_scenario(arena, planned, unwatched, healthy, error)) {
        return false;
    }
    *planned = healthy->scenario;
    planned->job.faults = scenario->job.faults;
    if (!result_simulate(arena, planned, options.recorder, result, error)) {
        return false;
    }
    result->healthy = healthy;
    result->choice = healthy->choice;
    result->scaling_efficiency = healthy->scaling_efficiency * healthy->step_time_s / result->step_time_s;
    return result_add_projection(arena, result, error);
}

bool answer_scenario(Arena *arena, const Scenario *scenario, AnswerOptions options, Result *result,
                     Error *error) {
    if (faults_any(&scenario->job.faults)) {
        return answer_with_faults(arena, scenario, options, result, error);
    }
    Search search = {0};
    if (scenario->impossible.kind == ERROR_NONE && search_is_needed(&scenario->job)) {
        Scenario *asked = arena_copy(arena, scenario, 1, sizeof *asked);
        SearchOptions searching = {
            .threads = options.threads,
            .most_s_per_sample =
                options.deadline_s > 0 ? options.deadline_s / work_of(&asked->job).samples : 0,
            .tries_tight = options.tries_tight,
            .keeps_trials = !options.recorder || !options.recorder->context};
        if (!resolve_headroom(arena, &asked->job, error) ||
            !search_plans(arena, &asked->job, searching, &search, error)) {
            return false;
        }
        if (search.too_slow.least_s_per_sample > 0) {
            *options.too_slow = search.too_slow;
            return key_impossible(error, &scenario->job.parallel.origin, "search",
                                  "no plan can meet the deadline");
        }
        scenario = search_scenario(arena, asked, &search, 0);
        options.trial = search_trial(&search, 0);
    }
    if (!result_from_trial(arena, scenario, options.trial, result) &&
        !result_simulate(arena, scenario, options.recorder, result, error)) {
        return false;
    }
    result->choice = search_choice(&search);
    if (options.tries_tight && search.fits && scenario->job.kind->has_bounds) {
        add_tight_plan(arena, &search, result);
    }
    return result_add_scaling(result, error) && result_add_input_cure(arena, result, error) &&
           result_add_projection(arena, result, error);
}
