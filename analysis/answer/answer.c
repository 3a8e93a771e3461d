#include "analysis/answer/answer.h"

#include "analysis/answer/input_cure.h"
#include "analysis/cost/projection.h"
#include "analysis/search/search.h"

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
        if (!search_plans(arena, &scenario->job, (SearchOptions){.threads = options.threads}, &search,
                          error)) {
            return false;
        }
        scenario = search_scenario(arena, scenario, &search, 0);
    }
    if (!result_simulate(arena, scenario, options.recorder, result, error)) {
        return false;
    }
    result->choice = search_choice(&search);
    return result_add_scaling(result, error) && result_add_input_cure(arena, result, error) &&
           result_add_projection(arena, result, error);
}
