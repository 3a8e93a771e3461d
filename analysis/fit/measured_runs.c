#include "analysis/fit/measured_runs.h"

#include <math.h>
#include <string.h>

#include "analysis/fit/least_squares.h"
#include "analysis/fit/records.h"
#include "analysis/simulation.h"
#include "scenarios/reader/scenario.h"
#include "sim/base/workers.h"

#define ROBUST_SCALE 0.05
#define ITERATIONS 12
#define STEP 0.01 /* a queue or a bucket makes the time a little rough */

static bool read_run(Arena *arena, const Node *row, RunFit *fit, Error *error) {
    MeasuredRun run = {.score = {.id = record_text(row, "id"),
                                 .source = record_text(row, "source"),
                                 .core = strcmp(record_text(row, "trust"), "core") == 0}};
    Scenarios scenarios;
    if (!record_number(row, "measured.step_time_s", &run.measured_s, error) ||
        !scenario_read(arena, tree_get(row, "scenario"), &scenarios, error)) {
        return false;
    }
    run.job = scenarios.items[0].job;
    if (run.measured_s <= 0 || run.job.parallel.search || !run.job.training.micro_batch) {
        return tree_error(error, row, NULL, "a case needs a step time above 0, a plan and a micro-batch");
    }
    run.score.label = arena_format(arena, "%s on %s", run.job.model.name, run.job.cluster.label);
    ARRAY_PUSH(arena, &fit->runs, run);
    if (run.score.core) {
        notes_add(arena, &fit->sources, "%s", run.score.source);
    }
    return true;
}

bool run_fit_load(Arena *arena, const char *path, RunFit *fit, Error *error) {
    const Node *rows = NULL;
    if (!records_load_json_lines(arena, path, &rows, error)) {
        return false;
    }
    for (int i = 0; i < rows->children.count; i++) {
        const Node *row = rows->children.items[i];
        if (tree_find(row, "measured.step_time_s") && !read_run(arena, row, fit, error)) {
            return false;
        }
    }
    return fit->sources.count > 0 ||
           error_input(error, "%s: no case has \"trust\": \"core\", so there is nothing to fit", path);
}

/* Some of a fit's runs. */
typedef struct {
    const RunFit *fit;
    ARRAY(MeasuredRun *) runs;
    double *residuals;
} Trial;

static bool matches(const char *wanted, const char *name) {
    return !wanted || strcmp(wanted, name) == 0;
}

static bool predict(const WorkItem *item, void *context, Error *error) {
    const Trial *trial = context;
    MeasuredRun *run = trial->runs.items[item->index];
    for (int i = 0; i < trial->fit->constants.count; i++) {
        const RunConstant *constant = &trial->fit->constants.items[i];
        double *field = (double *)((char *)&run->job + constant->offset);
        if (matches(constant->stack, run->job.stack.name) &&
            matches(constant->loader, run->job.input.loader.name) && *field != constant->value) {
            *field = constant->value;
            run->predicted_s = 0;
        }
    }
    if (run->predicted_s == 0) {
        Simulation simulation;
        if (!simulation_prepare(item->scratch, &run->job, &simulation, error) ||
            !simulation_fold(item->scratch, &simulation, error) ||
            !simulation_run(item->scratch, &simulation, NULL, error)) {
            return false;
        }
        run->predicted_s = simulation_step_s(&simulation);
    }
    trial->residuals[item->index] = log(run->predicted_s / run->measured_s);
    return true;
}

static bool predict_all(Arena *scratch, void *context, Error *error) {
    const Trial *trial = context;
    return workers_run(scratch, &(Workers){0}, trial->runs.count, predict, context, NULL, error);
}

static bool evaluate(void *context, double *residuals, Error *error) {
    ((Trial *)context)->residuals = residuals;
    return arena_with_scratch(predict_all, context, error);
}

/* Starts from the priors, so that the result depends on the cases and not on an earlier fit. */
static bool fit_and_score(Arena *arena, RunFit *fit, const char *left_out, Error *error) {
    FitParameter *parameters = ARENA_NEW(arena, FitParameter, fit->constants.count);
    for (int i = 0; i < fit->constants.count; i++) {
        RunConstant *constant = &fit->constants.items[i];
        constant->value = constant->prior;
        parameters[i] = (FitParameter){.name = constant->path,
                                       .value = &constant->value,
                                       .minimum = fmax(constant->key->minimum, constant->prior / 1000),
                                       .maximum = constant->key->maximum,
                                       .pull = constant->pull};
    }
    Trial fitted = {.fit = fit};
    Trial scored = {.fit = fit};
    for (int i = 0; i < fit->runs.count; i++) {
        MeasuredRun *run = &fit->runs.items[i];
        if (run->score.core && (!left_out || !matches(left_out, run->score.source))) {
            ARRAY_PUSH(arena, &fitted.runs, run);
        }
        if (matches(left_out, run->score.source)) {
            ARRAY_PUSH(arena, &scored.runs, run);
        }
    }
    FitProblem problem = {.parameters = parameters,
                          .parameter_count = fit->constants.count,
                          .residuals = evaluate,
                          .context = &fitted,
                          .residual_count = fitted.runs.count,
                          .robust_scale = ROBUST_SCALE,
                          .step = STEP,
                          .iterations = ITERATIONS};
    double *residuals = ARENA_NEW(arena, double, scored.runs.count);
    if ((fitted.runs.count > 0 && !least_squares_solve(arena, &problem, NULL, error)) ||
        !evaluate(&scored, residuals, error)) {
        return false;
    }
    for (int i = 0; i < scored.runs.count; i++) {
        CaseError *score = &scored.runs.items[i]->score;
        *(left_out ? &score->left_out_error : &score->error) = expm1(residuals[i]);
    }
    return true;
}

bool run_fit_solve(Arena *arena, RunFit *fit, Error *error) {
    for (int i = 0; i <= fit->sources.count; i++) {
        if (!fit_and_score(arena, fit, i < fit->sources.count ? fit->sources.items[i] : NULL, error)) {
            return false;
        }
    }
    for (int i = 0; i < fit->constants.count; i++) {
        const RunConstant *constant = &fit->constants.items[i];
        if (!constants_file_set(arena, constant->file, constant->path, constant->value, constant->key->unit,
                                error)) {
            return false;
        }
    }
    return true;
}

void run_fit_report(Arena *arena, const RunFit *fit, FILE *report) {
    CaseErrors errors = {0};
    for (int i = 0; i < fit->runs.count; i++) {
        ARRAY_PUSH(arena, &errors, fit->runs.items[i].score);
    }
    case_errors_print(arena, &errors, &fit->sources, report);
}
