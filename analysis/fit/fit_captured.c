/* Fits the constants of the kernels that only captured models have. The folder holds captured.jsonl: measured
 * runs whose models are the paths of recordings. */
#include "analysis/fit/left_out.h"
#include "fit_commands.h"

#define MARK "captured"

typedef struct {
    RunFit fit;
    StackFiles stacks;
} Fitting;

static bool bind_job(Arena *arena, void *context, Job *job, Error *error) {
    Fitting *fitting = context;
    return stack_files_bind(arena, &fitting->stacks, &fitting->fit, MARK, &job->stack, "tuning.convolution",
                            &job->stack.tuning.convolution, error);
}

bool fit_captured(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report,
                  Error *error) {
    Fitting fitting = {.stacks.source_dir = source_dir};
    RunFit *fit = &fitting.fit;
    if (!run_fit_load_times(arena, fit, arena_format(arena, "%s/captured.jsonl", reference_dir), bind_job,
                            &fitting, error) ||
        !run_fit_converge(arena, fit, error)) {
        return false;
    }
    run_fit_print(arena, fit, "step time", report);
    return stack_files_save(arena, &fitting.stacks, error) &&
           left_out_error_save(arena, fit, fit->runs.count, MARK, source_dir, report, error);
}
