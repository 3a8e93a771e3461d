/* `rigsim-fit grpo` rewrites the numbers marked `rl` in models/engines, and the errors of language-model RL.
 * The stacks and the engines stay as they were compiled, so fit those first. */
#include "analysis/fit/fit_serving.h"
#include "analysis/fit/left_out.h"
#include "analysis/fit/records.h"
#include "fit_commands.h"
#include "models/jobs/grpo/loop.h"

/* The core cases are whole steps of two sources. Rough ones that tell the phases apart count a
 * little. */
#define ROUGH_WEIGHT 0.15

static bool simulate_phases(Arena *scratch, Job *job, double *phases_s, Error *error) {
    GrpoLoop loop = {0};
    return grpo_generate(scratch, job, &loop, &(Notes){0}, error) &&
           grpo_phases_s(scratch, &(Simulation){job, .details = &loop}, phases_s, error);
}

static bool step_s(Arena *scratch, Job *job, double *value, Error *error) {
    double phases_s[RL_PHASES] = {0};
    bool done = simulate_phases(scratch, job, phases_s, error);
    *value = grpo_step_s(job, phases_s);
    return done;
}

static bool generation_s(Arena *scratch, Job *job, double *value, Error *error) {
    double phases_s[RL_PHASES] = {0};
    bool done = simulate_phases(scratch, job, phases_s, error);
    *value = phases_s[RL_GENERATION] + phases_s[RL_HANDOVER];
    return done;
}

static bool add_runs(Arena *arena, const Node *rows, const char *figure, RunPrediction *predict,
                     StackFiles *files, RunFit *fit, Error *error) {
    for (int i = 0; i < rows->children.count; i++) {
        MeasuredRun run;
        if (!tree_find(rows->children.items[i], figure)) {
            continue;
        }
        if (!run_fit_read(arena, rows->children.items[i], figure, predict, &run, error)) {
            return false;
        }
        if (!run.core && !tree_find(rows->children.items[i], "measured.generation_s")) {
            continue;
        }
        run.core &= predict == step_s;
        run.weight = run.core ? 1 : ROUGH_WEIGHT;
        ARRAY_PUSH(arena, &fit->runs, run);
        if (!engine_files_bind(arena, files, fit, "rl", error)) {
            return false;
        }
    }
    return true;
}

bool fit_grpo(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    const Node *rows = NULL;
    RunFit fit = {0};
    StackFiles files = {.source_dir = source_dir};
    if (!records_load_json_lines(arena, arena_format(arena, "%s/cases/grpo.jsonl", reference_dir), &rows,
                                 error) ||
        !add_runs(arena, rows, "measured.step_time_s", step_s, &files, &fit, error) ||
        !add_runs(arena, rows, "measured.generation_s", generation_s, &files, &fit, error) ||
        !run_fit_converge(arena, &fit, error)) {
        return false;
    }
    run_fit_print(arena, &fit, "step time", report);
    return stack_files_save(arena, &files, error) &&
           left_out_error_save(arena, &fit, fit.runs.count, "grpo", source_dir, report, error);
}
