#include "analysis/fit/fit_rl.h"

#include "analysis/fit/fit_errors.h"
#include "analysis/fit/records.h"
#include "analysis/fit/run_fit.h"

#define MARK "time"

typedef struct {
    RunFit fit;
    ConstantsFile loops;
} Fitting;

/* A constant that the run's stack states for itself is not that of `all`. */
static bool bind_job(Arena *arena, void *context, Job *job, Error *error) {
    Fitting *fitting = context;
    for (const Key *key = rl_tuning_keys.keys; key < rl_tuning_keys.keys + rl_tuning_keys.count; key++) {
        const char *own = keys_path(arena, job->stack.name, key->name);
        const char *path = tree_find(fitting->loops.root, own) ? own : keys_path(arena, "all", key->name);
        if (key->type == KEY_NUMBER &&
            !run_fit_bind(arena, &fitting->fit, &fitting->loops, MARK, path, key,
                          (double *)((char *)&job->rl.tuning + key->offset), error)) {
            return false;
        }
    }
    return true;
}

bool fit_rl(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    const char *path = arena_format(arena, "%s/cases/rl.jsonl", reference_dir);
    Fitting fitting = {0};
    if (!constants_file_load(arena, arena_format(arena, "%s/" RL_LOOPS_FILE, source_dir), &fitting.loops,
                             error) ||
        !run_fit_load_times(arena, &fitting.fit, path, bind_job, &fitting, error) ||
        !run_fit_converge(arena, &fitting.fit, error)) {
        return false;
    }
    run_fit_print(arena, &fitting.fit, "step time", report);
    return constants_file_save(arena, &fitting.loops, error) &&
           left_out_error_save(arena, &fitting.fit, fitting.fit.runs.count, "rl", source_dir, report, error);
}
