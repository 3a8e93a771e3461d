/* Fits the constants of convolutional networks and of data loaders to measured training runs. */
#include <string.h>

#include "analysis/fit/left_out.h"
#include "analysis/fit/records.h"
#include "analysis/fit/run_fit.h"
#include "fit_commands.h"
#include "models/simulation/simulation.h"

#define MARK "time"
/* A source's software cancels out of its own speed-ups, so they say more about scaling than its times do. */
#define SPEED_UP_WEIGHT 2

typedef struct {
    StackFiles stacks;
    ConstantsFile loaders;
    RunFit fit;
} Fitting;

/* `job` belongs to the last run added. */
static bool bind_job(Arena *arena, Fitting *fitting, Job *job, Error *error) {
    RunFit *fit = &fitting->fit;
    ConvolutionTuning *tuning = &job->stack.tuning.convolution;
    InputSpec *input = &job->input;
    if (model_traits(&job->model).convolves &&
        !stack_files_bind(arena, &fitting->stacks, fit, MARK, &job->stack, "tuning.convolution", tuning,
                          error)) {
        return false;
    }
    return input->loader.synthetic || (run_fit_bind_table(arena, fit, &fitting->loaders, MARK, "host",
                                                          &loader_host_keys, &input->host, error) &&
                                       run_fit_bind_table(arena, fit, &fitting->loaders, MARK,
                                                          keys_path(arena, "loaders", input->loader.name),
                                                          &loader_keys, &input->loader, error));
}

static bool predict_time_ratio(Arena *scratch, Job *pair, double *ratio, Error *error) {
    double seconds[2];
    if (!simulate_step_s(scratch, &pair[0], &seconds[0], error) ||
        !simulate_step_s(scratch, &pair[1], &seconds[1], error)) {
        return false;
    }
    *ratio = seconds[0] / seconds[1];
    return true;
}

static bool is_same_on_one_gpu(const MeasuredRun *run, const MeasuredRun *other) {
    const Job *a = run->job;
    const Job *b = other->job;
    return other->core && cluster_gpus(&b->cluster) == 1 && strcmp(run->source, other->source) == 0 &&
           strcmp(a->model.name, b->model.name) == 0 &&
           strcmp(a->cluster.gpu.name, b->cluster.gpu.name) == 0 &&
           a->training.precision == b->training.precision &&
           strcmp(a->input.loader.name, b->input.loader.name) == 0;
}

/* Adds the last run's time over that of the nearest run before it that is the same on one GPU. */
static bool add_speed_up(Arena *arena, Fitting *fitting, Error *error) {
    RunFit *fit = &fitting->fit;
    MeasuredRun run = fit->runs.items[fit->runs.count - 1];
    for (int i = fit->runs.count - 2; i >= 0 && run.core && cluster_gpus(&run.job->cluster) > 1; i--) {
        const MeasuredRun *alone = &fit->runs.items[i];
        if (is_same_on_one_gpu(&run, alone)) {
            Job *pair = ARENA_NEW(arena, Job, 2);
            pair[0] = *run.job;
            pair[1] = *alone->job;
            MeasuredRun ratio = {run.id,
                                 run.source,
                                 .weight = SPEED_UP_WEIGHT,
                                 .job = pair,
                                 .predict = predict_time_ratio,
                                 .measured = run.measured / alone->measured};
            ARRAY_PUSH(arena, &fit->runs, ratio);
            return bind_job(arena, fitting, &pair[0], error) && bind_job(arena, fitting, &pair[1], error);
        }
    }
    return true;
}

static bool bind_run(Arena *arena, void *fitting, Job *job, Error *error) {
    return bind_job(arena, fitting, job, error) && add_speed_up(arena, fitting, error);
}

bool fit_vision(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    Fitting *fitting = ARENA_NEW(arena, Fitting, 1);
    fitting->stacks.source_dir = source_dir;
    if (!constants_file_load(arena, arena_format(arena, "%s/" LOADERS_FILE, source_dir), &fitting->loaders,
                             error) ||
        !run_fit_load_times(arena, &fitting->fit, arena_format(arena, "%s/cases/vision.jsonl", reference_dir),
                            bind_run, fitting, error) ||
        !run_fit_converge(arena, &fitting->fit, error)) {
        return false;
    }
    run_fit_print(arena, &fitting->fit, "step time", report);
    return stack_files_save(arena, &fitting->stacks, error) &&
           constants_file_save(arena, &fitting->loaders, error) &&
           left_out_error_save(arena, &fitting->fit, fitting->fit.runs.count, "vision", source_dir, report,
                               error);
}
