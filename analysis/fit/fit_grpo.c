/* `rigsim-fit grpo` rewrites the numbers marked `rl` in models/engines, and the errors of language-model RL.
 * The stacks and the engines stay as they were compiled, so fit those first. */
#include "analysis/fit/fit_serving.h"
#include "analysis/fit/left_out.h"
#include "analysis/fit/records.h"
#include "fit_commands.h"
#include "models/jobs/grpo/loop.h"

/* The core cases are whole steps of two sources. The rough ones tell the phases apart, so they count a
 * little. */
#define ROUGH_WEIGHT 0.15

static bool step_s(Arena *scratch, Job *job, double *value, Error *error) {
    Simulation simulation;
    double phases_s[RL_PHASES];
    if (!simulation_prepare(scratch, job, &simulation, error) ||
        !simulation_fold(scratch, &simulation, error) ||
        !grpo_phases_s(scratch, &simulation, phases_s, error)) {
        return false;
    }
    *value = grpo_step_s(job, phases_s);
    return true;
}

bool fit_grpo(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    const Node *rows = NULL;
    RunFit fit = {0};
    StackFiles files = {.source_dir = source_dir};
    if (!records_load_json_lines(arena, arena_format(arena, "%s/cases/grpo.jsonl", reference_dir), &rows,
                                 error)) {
        return false;
    }
    for (int i = 0; i < rows->children.count; i++) {
        MeasuredRun run;
        if (!run_fit_read(arena, rows->children.items[i], "measured.step_time_s", step_s, &run, error)) {
            return false;
        }
        run.weight = run.core ? 1 : ROUGH_WEIGHT;
        ARRAY_PUSH(arena, &fit.runs, run);
        if (!engine_files_bind(arena, &files, &fit, "rl", error)) {
            return false;
        }
    }
    if (!run_fit_converge(arena, &fit, error)) {
        return false;
    }
    run_fit_print(arena, &fit, "step time", report);
    return stack_files_save(arena, &files, error) &&
           left_out_error_save(arena, &fit, fit.runs.count, "grpo", source_dir, report, error);
}
