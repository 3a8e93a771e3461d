#include "analysis/fit/fit_rl.h"

#include "analysis/fit/fit_errors.h"
#include "analysis/fit/records.h"
#include "analysis/fit/run_fit.h"

#define MARK "time"

/* A constant that the run's stack states for itself is not that of `all`. */
static bool bind_job(Arena *arena, RunFit *fit, ConstantsFile *loops, Job *job, Error *error) {
    for (const Key *key = rl_tuning_keys.keys; key < rl_tuning_keys.keys + rl_tuning_keys.count; key++) {
        const char *own = keys_path(arena, job->stack.name, key->name);
        const char *path = tree_find(loops->root, own) ? own : keys_path(arena, "all", key->name);
        if (key->type == KEY_NUMBER &&
            !run_fit_bind(arena, fit, loops, MARK, path, key,
                          (double *)((char *)&job->rl.tuning + key->offset), error)) {
            return false;
        }
    }
    return true;
}

bool fit_rl(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    const char *path = arena_format(arena, "%s/cases/rl.jsonl", reference_dir);
    ConstantsFile loops;
    const Node *rows = NULL;
    if (!constants_file_load(arena, arena_format(arena, "%s/" RL_LOOPS_FILE, source_dir), &loops, error) ||
        !records_load_json_lines(arena, path, &rows, error)) {
        return false;
    }
    RunFit fit = {0};
    bool has_core = false;
    for (int i = 0; i < rows->children.count; i++) {
        MeasuredRun run;
        if (!run_fit_read(arena, rows->children.items[i], "measured.step_time_s", predict_step_time, &run,
                          error)) {
            return false;
        }
        run.weight = run.core;
        has_core |= run.core;
        ARRAY_PUSH(arena, &fit.runs, run);
        if (!bind_job(arena, &fit, &loops, run.job, error)) {
            return false;
        }
    }
    if (!has_core) {
        return error_input(error, "%s: no case has \"trust\": \"core\", so there is nothing to fit", path);
    }
    if (!run_fit_converge(arena, &fit, error)) {
        return false;
    }
    run_fit_print(arena, &fit, "step time", report);
    return constants_file_save(arena, &loops, error) &&
           left_out_error_save(arena, &fit, fit.runs.count, "rl", source_dir, report, error);
}
