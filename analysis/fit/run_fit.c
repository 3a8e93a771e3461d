#include "analysis/fit/run_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/fit/case_errors.h"
#include "analysis/fit/least_squares.h"
#include "analysis/fit/records.h"
#include "models/simulation/simulation.h"
#include "sim/base/workers.h"

#define TYPICAL_ERROR 0.04 /* of a run that is modelled well; larger ones count linearly */
#define NUDGE 0.04         /* of a constant's logarithm, to measure an exponent */
#define LONGEST_MOVE 1.6   /* the factor within which one set of exponents is trusted */
#define SETTLED_GAIN 0.01  /* of the loss, in a round */
#define MOST_ROUNDS 6
#define SLIGHT_EXPONENT 0.03 /* one below this is measured only once */
#define FULL_WEIGHT_RUNS 12
#define SHARED_ERROR 0.6 /* the runs of one source err together, so more of them add less and less */

bool run_fit_read(Arena *arena, const Node *row, const char *measured, RunPrediction *predict,
                  MeasuredRun *run, Error *error) {
    Scenarios scenarios = {0};
    const Node *document = tree_get(row, "scenario");
    if (!document) {
        return tree_error(error, row, "scenario", "a case needs a scenario");
    }
    *run = (MeasuredRun){.id = record_text(row, "id"),
                         .source = record_text(row, "source"),
                         .core = strcmp(record_text(row, "trust"), "core") == 0,
                         .predict = predict};
    if (!scenario_read(arena, document, &scenarios, error) ||
        (measured && !record_number(row, measured, &run->measured, error))) {
        return false;
    }
    run->scenario = &scenarios.items[0];
    run->job = &scenarios.items[0].job;
    if (run->job->parallel.search || (measured && run->measured <= 0)) {
        return tree_error(error, row, NULL, "a case needs its plan written out, and a measurement above 0");
    }
    return true;
}

bool run_fit_load_times(Arena *arena, RunFit *fit, const char *path, RunBinder *bind, void *context,
                        Error *error) {
    const Node *rows = NULL;
    if (!records_load_json_lines(arena, path, &rows, error)) {
        return false;
    }
    bool has_core = false;
    for (int i = 0; i < rows->children.count; i++) {
        MeasuredRun run;
        if (!run_fit_read(arena, rows->children.items[i], "measured.step_time_s", simulate_step_s, &run,
                          error)) {
            return false;
        }
        run.weight = run.core;
        has_core |= run.core;
        ARRAY_PUSH(arena, &fit->runs, run);
        if (!bind(arena, context, run.job, error)) {
            return false;
        }
    }
    return has_core ||
           error_input(error, "%s: no case has \"trust\": \"core\", so there is nothing to fit", path);
}

static bool add_constant(Arena *arena, RunFit *fit, RunConstant constant, const char *comment, Error *error) {
    const Node *node = tree_find(constant.file->root, constant.key);
    const char *times = strrchr(comment, 'x');
    constant.factor = times ? strtod(times + 1, NULL) : 0;
    Error ignored;
    if (!(constant.factor > 1) || times == comment ||
        !units_parse(arena_format(arena, "%.*s", (int)(times - comment) - 1, comment), constant.unit,
                     &constant.prior, &ignored) ||
        constant.prior <= 0) {
        return tree_error(error, node, constant.key, "expected a mark such as '20 us x2', not '%s'", comment);
    }
    if (!units_parse(node->text, constant.unit, &constant.value, error)) {
        return false;
    }
    constant.minimum = fmax(constant.minimum, constant.prior / pow(constant.factor, 6));
    constant.value = fmin(fmax(constant.value, constant.minimum), constant.maximum);
    ARRAY_PUSH(arena, &fit->constants, constant);
    return true;
}

bool run_fit_bind(Arena *arena, RunFit *fit, ConstantsFile *file, const char *mark, const char *path,
                  const Key *key, double *field, Error *error) {
    int index = 0;
    while (index < fit->constants.count &&
           (fit->constants.items[index].file != file || strcmp(fit->constants.items[index].key, path) != 0)) {
        index++;
    }
    if (index == fit->constants.count) {
        const char *comment = constants_file_comment(arena, file, path);
        size_t length = strlen(mark);
        if (strncmp(comment, mark, length) != 0 || strncmp(comment + length, ": ", 2) != 0) {
            return true;
        }
        RunConstant constant = {file, path, key->unit, .minimum = key->minimum, .maximum = key->maximum};
        if (!add_constant(arena, fit, constant, comment + length + 2, error)) {
            return false;
        }
    }
    /* Its first exponent only has to be large enough to be measured. */
    ARRAY_PUSH(arena, &fit->runs.items[fit->runs.count - 1].bindings, (RunBinding){index, field, 1});
    return true;
}

bool run_fit_bind_table(Arena *arena, RunFit *fit, ConstantsFile *file, const char *mark, const char *path,
                        const KeyTable *table, void *spec, Error *error) {
    for (int i = 0; i < table->count; i++) {
        const Key *key = &table->keys[i];
        if (key->type == KEY_NUMBER &&
            !run_fit_bind(arena, fit, file, mark, keys_path(arena, path, key->name), key,
                          (double *)((char *)spec + key->offset), error)) {
            return false;
        }
    }
    return true;
}

static ConstantsFile *file_of(Arena *arena, StackFiles *files, const Node *value, Error *error) {
    const char *path = arena_format(arena, "%s/%s", files->source_dir, value->file);
    for (int i = 0; i < files->files.count; i++) {
        if (strcmp(files->files.items[i]->path, path) == 0) {
            return files->files.items[i];
        }
    }
    ConstantsFile *file = ARENA_NEW(arena, ConstantsFile, 1);
    ARRAY_PUSH(arena, &files->files, file);
    return constants_file_load(arena, path, file, error) ? file : NULL;
}

bool stack_files_bind(Arena *arena, StackFiles *files, RunFit *fit, const char *mark, const Stack *stack,
                      const char *path, void *spec, Error *error) {
    const KeyTable *table = keys_find(&stack_keys, path, NULL)->section;
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        if (key->type != KEY_NUMBER) {
            continue;
        }
        const char *name = keys_path(arena, path, key->name);
        ConstantsFile *file = file_of(arena, files, tree_find(stack->origin.node, name), error);
        if (!file ||
            !run_fit_bind(arena, fit, file, mark, name, key, (double *)((char *)spec + key->offset), error)) {
            return false;
        }
    }
    return true;
}

bool stack_files_save(Arena *arena, const StackFiles *files, Error *error) {
    for (int i = 0; i < files->files.count; i++) {
        if (!constants_file_save(arena, files->files.items[i], error)) {
            return false;
        }
    }
    return true;
}

void run_fit_balance(RunFit *fit) {
    for (int i = 0; i < fit->runs.count; i++) {
        int peers = 0;
        for (int j = 0; j < fit->runs.count; j++) {
            peers += fit->runs.items[j].weight > 0 &&
                     strcmp(fit->runs.items[i].source, fit->runs.items[j].source) == 0;
        }
        fit->runs.items[i].weight *= pow(FULL_WEIGHT_RUNS / fmax(peers, 1), SHARED_ERROR);
    }
}

typedef struct {
    RunFit *fit;
    const double *values;
    const char *source; /* when not NULL, only its runs are predicted, as left out */
    bool with_exponents;
    bool reports; /* core runs are predicted even if they have no weight */
} Evaluation;

typedef struct {
    const MeasuredRun *run;
    double residual;
} Trial;

static bool try_run(Arena *scratch, void *context, Error *error) {
    Trial *trial = context;
    double value = 0;
    if (!trial->run->predict(scratch, trial->run->job, &value, error)) {
        return false;
    }
    trial->residual = log(value / trial->run->measured);
    return true;
}

static bool evaluate_run(const WorkItem *item, void *context, Error *error) {
    const Evaluation *evaluation = context;
    MeasuredRun *run = &evaluation->fit->runs.items[item->index];
    if (evaluation->source && strcmp(evaluation->source, run->source) != 0) {
        return true;
    }
    if (run->weight == 0 && !(evaluation->reports && run->core)) {
        return true;
    }
    for (int b = 0; b < run->bindings.count; b++) {
        *run->bindings.items[b].field = evaluation->values[run->bindings.items[b].constant];
    }
    Trial trial = {.run = run};
    if (!arena_with_scratch(try_run, &trial, error)) {
        return false;
    }
    *(evaluation->source ? &run->left_out_residual : &run->residual) = trial.residual;
    for (int b = 0; evaluation->with_exponents && run->weight > 0 && b < run->bindings.count; b++) {
        RunBinding *binding = &run->bindings.items[b];
        double value = *binding->field;
        double nudge =
            value * exp(NUDGE) > evaluation->fit->constants.items[binding->constant].maximum ? -NUDGE : NUDGE;
        if (fabs(binding->exponent) >= SLIGHT_EXPONENT) {
            *binding->field = value * exp(nudge);
            if (!arena_with_scratch(try_run, &trial, error)) {
                return false;
            }
            *binding->field = value;
            binding->exponent = (trial.residual - run->residual) / nudge;
        }
    }
    return true;
}

static bool evaluate(Arena *arena, Evaluation evaluation, Error *error) {
    return workers_run(arena, &(Workers){0}, evaluation.fit->runs.count, evaluate_run, &evaluation, NULL,
                       error);
}

/* The runs as power laws around the constants' present values. */
typedef struct {
    const RunFit *fit;
    double *values, *moves;
} PowerLaws;

static bool power_law_residuals(void *context, double *residuals, Error *error) {
    (void)error;
    const PowerLaws *laws = context;
    for (int c = 0; c < laws->fit->constants.count; c++) {
        laws->moves[c] = log(laws->values[c] / laws->fit->constants.items[c].value);
    }
    for (int i = 0; i < laws->fit->runs.count; i++) {
        const MeasuredRun *run = &laws->fit->runs.items[i];
        residuals[i] = run->residual;
        for (int b = 0; run->weight > 0 && b < run->bindings.count; b++) {
            residuals[i] += run->bindings.items[b].exponent * laws->moves[run->bindings.items[b].constant];
        }
    }
    return true;
}

static double pull_of(const RunConstant *constant) {
    return TYPICAL_ERROR / log(constant->factor);
}

/* The best values within a factor of `reach` of the present ones, without the runs of `left_out`. */
static bool solve_power_laws(Arena *arena, const RunFit *fit, const char *left_out, double reach,
                             double **values, Error *error) {
    int count = fit->constants.count;
    PowerLaws laws = {fit, ARENA_NEW(arena, double, count), ARENA_NEW(arena, double, count)};
    FitParameter *parameters = ARENA_NEW(arena, FitParameter, count);
    for (int c = 0; c < count; c++) {
        const RunConstant *constant = &fit->constants.items[c];
        laws.values[c] = constant->value;
        parameters[c] = (FitParameter){constant->key,
                                       &laws.values[c],
                                       fmax(constant->minimum, constant->value / reach),
                                       fmin(constant->maximum, constant->value * reach),
                                       constant->prior,
                                       .pull = pull_of(constant)};
    }
    double *weights = ARENA_NEW(arena, double, fit->runs.count);
    for (int i = 0; i < fit->runs.count; i++) {
        weights[i] =
            left_out && strcmp(fit->runs.items[i].source, left_out) == 0 ? 0 : fit->runs.items[i].weight;
    }
    FitProblem problem = {parameters,      count,   power_law_residuals, &laws,
                          fit->runs.count, weights, TYPICAL_ERROR,       .iterations = 12};
    *values = laws.values;
    return count == 0 || least_squares_solve(arena, &problem, NULL, error);
}

static double loss_of(const RunFit *fit, const double *values) {
    double loss = 0;
    for (int i = 0; i < fit->runs.count; i++) {
        double scaled = fit->runs.items[i].residual / TYPICAL_ERROR;
        loss += fit->runs.items[i].weight * 2 * (sqrt(1 + scaled * scaled) - 1);
    }
    for (int c = 0; c < fit->constants.count; c++) {
        loss += pow(pull_of(&fit->constants.items[c]) * log(values[c] / fit->constants.items[c].prior) /
                        TYPICAL_ERROR,
                    2);
    }
    return loss;
}

static double *present_values(Arena *arena, const RunFit *fit) {
    double *values = ARENA_NEW(arena, double, fit->constants.count);
    for (int c = 0; c < fit->constants.count; c++) {
        values[c] = fit->constants.items[c].value;
    }
    return values;
}

/* Steps as long as one set of exponents leads downhill, and gives the share of the loss that this removed. */
static bool descend(Arena *arena, RunFit *fit, double *gain, Error *error) {
    double *values = present_values(arena, fit);
    if (!evaluate(arena, (Evaluation){fit, values, .with_exponents = true}, error)) {
        return false;
    }
    double first_loss = loss_of(fit, values), loss = first_loss, reach = LONGEST_MOVE;
    for (int step = 0; step < 3; step++) {
        double *trial = NULL;
        if (!solve_power_laws(arena, fit, NULL, reach, &trial, error) ||
            !evaluate(arena, (Evaluation){fit, .values = trial}, error)) {
            return false;
        }
        if (loss_of(fit, trial) < loss) {
            loss = loss_of(fit, trial);
            values = trial;
            for (int c = 0; c < fit->constants.count; c++) {
                fit->constants.items[c].value = values[c];
            }
        } else if (!evaluate(arena, (Evaluation){fit, .values = values}, error)) {
            return false;
        } else {
            reach = cbrt(reach);
        }
    }
    *gain = first_loss > 0 ? 1 - loss / first_loss : 0;
    return true;
}

static Strings core_sources(Arena *arena, const RunFit *fit) {
    Strings sources = {0};
    for (int i = 0; i < fit->runs.count; i++) {
        if (fit->runs.items[i].core) {
            strings_add(arena, &sources, "%s", fit->runs.items[i].source);
        }
    }
    return sources;
}

bool run_fit_converge(Arena *arena, RunFit *fit, Error *error) {
    double gain = 1;
    for (int round = 0; round < MOST_ROUNDS && gain > SETTLED_GAIN; round++) {
        if (!descend(arena, fit, &gain, error)) {
            return false;
        }
    }
    if (!evaluate(arena, (Evaluation){fit, present_values(arena, fit), .reports = true}, error)) {
        return false;
    }
    /* The constants without a source come from the power laws; its runs are then simulated with them. */
    Strings sources = core_sources(arena, fit);
    for (int i = 0; i < sources.count; i++) {
        double *values = NULL;
        if (!solve_power_laws(arena, fit, sources.items[i], 1e3, &values, error) ||
            !evaluate(arena, (Evaluation){fit, values, sources.items[i], .reports = true}, error)) {
            return false;
        }
    }
    for (int c = 0; c < fit->constants.count; c++) {
        const RunConstant *constant = &fit->constants.items[c];
        if (!constants_file_set(arena, constant->file, constant->key, constant->value, constant->unit,
                                error)) {
            return false;
        }
    }
    return true;
}

void run_fit_print(Arena *arena, const RunFit *fit, const char *title, FILE *report) {
    CaseErrors errors = {0};
    for (const MeasuredRun *run = fit->runs.items; run < fit->runs.items + fit->runs.count; run++) {
        if (run->core) {
            const char *label =
                arena_format(arena, "%s on %s", run->job->model.name, run->job->cluster.label);
            ARRAY_PUSH(arena, &errors,
                       (CaseError){run->id, run->source, label, true, expm1(run->residual),
                                   expm1(run->left_out_residual)});
        }
    }
    case_errors_print(arena, &errors, title, report);
    fprintf(report, "loss %.1f with %d constants\n\n", loss_of(fit, present_values(arena, fit)),
            fit->constants.count);
}
