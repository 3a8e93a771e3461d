#include "analysis/fit/fit_serving.h"

#include <string.h>

#include "analysis/fit/left_out.h"
#include "analysis/fit/records.h"
#include "fit_commands.h"
#include "models/jobs/serving/service.h"

/* Of a first token's time beside a case's main figure. It swings with small changes in a queue. */
#define SECOND_WEIGHT 0.4

static ConstantsFile *engine_file(Arena *arena, StackFiles *files, const char *name, Error *error) {
    const char *path = arena_format(arena, "%s/%s", files->source_dir, name);
    for (ConstantsFile **open = files->files.items; open && open < files->files.items + files->files.count;
         open++) {
        if (strcmp((*open)->path, path) == 0) {
            return *open;
        }
    }
    ARRAY_PUSH(arena, &files->files, ARENA_NEW(arena, ConstantsFile, 1));
    ConstantsFile *file = files->files.items[files->files.count - 1];
    return constants_file_load(arena, path, file, error) ? file : NULL;
}

bool engine_files_bind(Arena *arena, StackFiles *files, RunFit *fit, const char *mark, Error *error) {
    InferenceEngine *engine = fit->runs.items[fit->runs.count - 1].job->inference.engine;
    for (const Key *section = engine_keys.keys; section < engine_keys.keys + engine_keys.count; section++) {
        for (int i = 0; section->type == KEY_SECTION && i < section->section->count; i++) {
            const Key *key = &section->section->keys[i];
            const char *path = keys_path(arena, section->name, key->name);
            ConstantsFile *file =
                engine_file(arena, files, tree_find(engine->origin.node, path)->file, error);
            double *field = (double *)((char *)engine + section->offset + key->offset);
            if (!file || !run_fit_bind(arena, fit, file, mark, path, key, field, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Each gives a time, so that a rate's error counts as that of the time that it implies. */
static bool request_s(Arena *scratch, Job *job, double *value, Error *error) {
    ServingFigures figures;
    bool done = serving_figures(scratch, job, &figures, error);
    *value = done ? 1 / figures.service.requests_per_s : 0;
    return done;
}

static bool token_s(Arena *scratch, Job *job, double *value, Error *error) {
    bool done = request_s(scratch, job, value, error);
    *value /= job->inference.output.mean;
    return done;
}

static bool later_token_s(Arena *scratch, Job *job, double *value, Error *error) {
    ServingFigures figures;
    bool done = serving_figures(scratch, job, &figures, error);
    *value = done ? figures.service.output_token.mean_s : 0;
    return done;
}

static bool first_token_s(Arena *scratch, Job *job, double *value, Error *error) {
    ServingFigures figures;
    bool done = serving_figures(scratch, job, &figures, error);
    *value = done ? figures.service.first_token.mean_s : 0;
    return done;
}

/* A case is judged by the first of these that it has. */
static const struct {
    const char *path;
    RunPrediction *predict;
    bool is_rate;
} judged_by[] = {
    {"measured.output_tokens_per_s", token_s, true},
    {"measured.requests_per_s", request_s, true},
    {"measured.time_per_output_token_s", later_token_s, false},
    {"measured.time_to_first_token_s", first_token_s, false},
};

/* Adds each core case's main figure, or else the first token's time of those that have another. */
static bool add_runs(Arena *arena, const Node *rows, bool main_figure, StackFiles *files, RunFit *fit,
                     Error *error) {
    const int last = COUNT_OF(judged_by) - 1;
    for (int i = 0; i < rows->children.count; i++) {
        const Node *row = rows->children.items[i];
        int first = 0;
        while (first < last && !tree_find(row, judged_by[first].path)) {
            first++;
        }
        int wanted = main_figure ? first : last;
        if (strcmp(record_text(row, "trust"), "core") != 0 || !tree_find(row, judged_by[wanted].path) ||
            (!main_figure && first == last)) {
            continue;
        }
        MeasuredRun run;
        if (!run_fit_read(arena, row, judged_by[wanted].path, judged_by[wanted].predict, &run, error)) {
            return false;
        }
        run.measured = judged_by[wanted].is_rate ? 1 / run.measured : run.measured;
        run.weight = main_figure ? 1 : SECOND_WEIGHT;
        ARRAY_PUSH(arena, &fit->runs, run);
        if (!engine_files_bind(arena, files, fit, "time", error)) {
            return false;
        }
    }
    return true;
}

bool fit_serving(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report,
                 Error *error) {
    const char *path = arena_format(arena, "%s/cases/inference.jsonl", reference_dir);
    const Node *rows = NULL;
    RunFit fit = {0};
    StackFiles files = {.source_dir = source_dir};
    if (!records_load_json_lines(arena, path, &rows, error) ||
        !add_runs(arena, rows, true, &files, &fit, error)) {
        return false;
    }
    int cases = fit.runs.count;
    if (cases == 0) {
        return error_input(error, "%s: no case has \"trust\": \"core\" and a measured figure", path);
    }
    if (!add_runs(arena, rows, false, &files, &fit, error)) {
        return false;
    }
    run_fit_balance(&fit);
    if (!run_fit_converge(arena, &fit, error)) {
        return false;
    }
    RunFit main_figures = fit;
    main_figures.runs.count = cases;
    run_fit_print(arena, &main_figures, "main figure", report);
    return stack_files_save(arena, &files, error) &&
           left_out_error_save(arena, &fit, cases, "serving", source_dir, report, error);
}
