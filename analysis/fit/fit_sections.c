/* The fits of one section of the stacks to step times. */
#include <stddef.h>

#include "analysis/fit/left_out.h"
#include "fit_commands.h"

typedef struct {
    const char *cases;       /* a file in the folder of measurements */
    const char *section;     /* a dotted path in a stack's file */
    size_t job_offset_bytes; /* where a Job holds that section */
    const char *mark;        /* of the numbers to fit */
    const char *workload;    /* names the file in analysis/errors/ */
    RunFit fit;
    StackFiles stacks;
} Fitting;

static bool bind_job(Arena *arena, void *context, Job *job, Error *error) {
    Fitting *fitting = context;
    return stack_files_bind(arena, &fitting->stacks, &fitting->fit, fitting->mark, &job->stack,
                            fitting->section, (char *)job + fitting->job_offset_bytes, error);
}

static bool fit_section(Arena *arena, Fitting *fitting, const char *reference_dir, const char *source_dir,
                        FILE *report, Error *error) {
    const char *path = arena_format(arena, "%s/%s", reference_dir, fitting->cases);
    RunFit *fit = &fitting->fit;
    fitting->stacks.source_dir = source_dir;
    if (!run_fit_load_times(arena, fit, path, bind_job, fitting, error) ||
        !run_fit_converge(arena, fit, error)) {
        return false;
    }
    run_fit_print(arena, fit, "step time", report);
    return stack_files_save(arena, &fitting->stacks, error) &&
           left_out_error_save(arena, fit, fit->runs.count, fitting->workload, source_dir, report, error);
}

/* The costs of an actor-learner loop's own code. */
bool fit_rl(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    Fitting fitting = {.cases = "cases/rl.jsonl",
                       .section = "rl",
                       .job_offset_bytes = offsetof(Job, rl.tuning),
                       .mark = "time",
                       .workload = "rl"};
    return fit_section(arena, &fitting, reference_dir, source_dir, report, error);
}

/* The kernels that only captured models have. The cases' models are the paths of recordings. */
bool fit_captured(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report,
                  Error *error) {
    Fitting fitting = {.cases = "captured.jsonl",
                       .section = "tuning.convolution",
                       .job_offset_bytes = offsetof(Job, stack.tuning.convolution),
                       .mark = "captured",
                       .workload = "captured"};
    return fit_section(arena, &fitting, reference_dir, source_dir, report, error);
}
