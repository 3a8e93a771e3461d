#include "analysis/answer.h"

#include "analysis/input_limit.h"

bool answer_scenario(Arena *arena, const Scenario *scenario, AnswerOptions options, Result *result,
                     Error *error) {
    Scenario *planned = arena_copy(arena, scenario, 1, sizeof *planned);
    planned->job.parallel.search = false;
    if (!planned->job.training.micro_batch) {
        planned->job.training.micro_batch = 1;
    }
    return result_simulate(arena, planned, options.recorder, result, error) &&
           result_add_scaling(result, error) && result_add_input_cure(arena, result, error);
}
