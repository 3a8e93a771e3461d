#include "analysis/answer.h"

#include "analysis/faulty.h"
#include "analysis/input_limit.h"
#include "analysis/outlook.h"
#include "analysis/search/search.h"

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
    result->search_work = search.work;
    return result_add_scaling(result, error) && result_add_input_cure(arena, result, error) &&
           result_add_outlook(arena, result, error);
}
