/* Fits the costs of an actor-learner loop's own code to published runs. */
#include "analysis/fit/left_out.h"
#include "analysis/fit/records.h"
#include "analysis/fit/run_fit.h"
#include "fit_commands.h"

#define MARK "time"

typedef struct {
    RunFit fit;
    StackFiles stacks;
} Fitting;

static bool bind_job(Arena *arena, void *context, Job *job, Error *error) {
    Fitting *fitting = context;
    return stack_files_bind(arena, &fitting->stacks, &fitting->fit, MARK, &job->stack, "rl", &job->rl.tuning,
                            error);
}

bool fit_rl(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    const char *path = arena_format(arena, "%s/cases/rl.jsonl", reference_dir);
    Fitting fitting = {.stacks.source_dir = source_dir};
    if (!run_fit_load_times(arena, &fitting.fit, path, bind_job, &fitting, error) ||
        !run_fit_converge(arena, &fitting.fit, error)) {
        return false;
    }
    run_fit_print(arena, &fitting.fit, "step time", report);
    return stack_files_save(arena, &fitting.stacks, error) &&
           left_out_error_save(arena, &fitting.fit, fitting.fit.runs.count, "rl", source_dir, report, error);
}
