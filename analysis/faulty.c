#include "analysis/faulty.h"

#include "analysis/outlook.h"

bool answer_with_faults(Arena *arena, const Scenario *scenario, AnswerOptions options, Result *result,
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
    result->search_work = healthy->search_work;
    result->scaling_efficiency = healthy->scaling_efficiency * healthy->step_time_s / result->step_time_s;
    return result_add_outlook(arena, result, error);
}

double result_lost_gpus(const Result *result) {
    return result->gpus * (1 - result->healthy->step_time_s / result->step_time_s);
}
