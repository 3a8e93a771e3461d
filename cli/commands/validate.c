/* rigsim validate: the error of the predictions on measured runs. */
#include <math.h>
#include <string.h>

#include "analysis/cost/projection.h"
#include "analysis/report/result_json.h"
#include "analysis/studies/validation.h"
#include "cli/outputs/study.h"
#include "cli/screens/measured.h"
#include "cli/screens/result.h"

#define WORST_SHOWN 8

static bool add_files(Arena *arena, const Strings *paths, Study *study, Notes *notes, Error *error) {
    for (int i = 0; i < paths->count; i++) {
        const char *file = strcmp(paths->items[i], "-") == 0 ? TREE_STDIN_NAME : paths->items[i];
        const Node *document = NULL;
        Scenario *scenario = NULL;
        if (!scenario_load(arena, paths->items[i], &document, error) ||
            !measured_run_read(arena, file, document, &scenario, error)) {
            return false;
        }
        if (plan_is_guessed(&scenario->job)) {
            notes_add(arena, notes, NOTE_ASSUMED, "parallel",
                      "%s leaves its plan open, so the fastest was taken; state parallel and "
                      "training.micro_batch as the run had them.",
                      file);
        }
        study_add(arena, study, print_safe(arena, file), scenario);
    }
    return true;
}

static const char *runs_text(Arena *arena, int count, const char *kind) {
    return arena_format(arena, "%d %s run%s", count, kind, count == 1 ? "" : "s");
}

static void add_spread(Arena *arena, Strings *verdict, const char *what, const char *kind,
                       ErrorSpread spread) {
    if (spread.count > 0) {
        bool many = spread.count >= 10;
        strings_add(
            arena, verdict, "%s is off by %s%s on %s%s.", what, spread.count > 1 ? "a median of " : "",
            error_text(arena, spread.median), runs_text(arena, spread.count, kind),
            spread.count == 1 ? ""
                              : arena_format(arena, ", and %s are within %s", many ? "nine in ten" : "all",
                                             error_text(arena, many ? spread.ninetieth : spread.largest)));
    }
}

static Strings verdict_of(Arena *arena, const Validation *validation, bool published) {
    const RunGroup *all = &validation->all;
    const char *kind = published ? "published" : "measured";
    Strings verdict = {0};
    add_spread(arena, &verdict, "Step time", kind, all->time);
    if (all->time.count > 0) {
        strings_add(arena, &verdict, "Measured times inside the range that rigsim states: %d of %d.",
                    all->in_range, all->time.count);
    }
    add_spread(arena, &verdict, "Peak memory", kind, all->memory);
    if (validation->said_not_to_fit > 0) {
        strings_add(arena, &verdict, "Wrongly said not to fit: %d of %d.", validation->said_not_to_fit,
                    all->runs);
    }
    return verdict;
}

static json_t *spread_json(ErrorSpread spread) {
    return json_pack("{si so so so so so}", "runs", spread.count, "median", number_json(spread.median),
                     "mean", number_json(spread.mean), "p90", number_json(spread.ninetieth), "largest",
                     number_json(spread.largest), "bias", number_json(spread.bias));
}

static json_t *group_json(const RunGroup *group) {
    return json_pack("{ss* ss* si si so so}", "workload", group->workload, "source", group->source, "runs",
                     group->runs, "runs_in_range", group->in_range, "step_time_error",
                     spread_json(group->time), "peak_memory_error", spread_json(group->memory));
}

static json_t *groups_json(const RunGroups *groups) {
    json_t *list = json_array();
    for (int i = 0; i < groups->count; i++) {
        json_array_append_new(list, group_json(&groups->items[i]));
    }
    return list;
}

static json_t *run_json(const StudyPoint *point) {
    const Result *result = point->result;
    const Range *range = &result->projection->range;
    return json_pack("{ss ss? ss si sb sf sf sf so so}", "file", point->label, "name", result->scenario.name,
                     "workload", range->workload, "gpus", result->gpus, "fits", result->memory.fits,
                     "step_time_s", result->step_time_s, "step_time_low_s", result->step_time_s * range->low,
                     "step_time_high_s", result->step_time_s * range->high, "peak_memory_bytes",
                     count_json(agreement_of(result).memory_bytes), "measured", agreement_json(result));
}

static json_t *validation_json(const Validation *validation, const Strings *verdict, const Notes *notes) {
    json_t *runs = json_array();
    for (int i = 0; i < validation->runs.count; i++) {
        json_array_append_new(runs, run_json(&validation->runs.items[i]));
    }
    json_t *document =
        json_pack("{so so so so so}", "verdict", sentences_json(verdict), "all", group_json(&validation->all),
                  "workloads", groups_json(&validation->workloads), "sources",
                  groups_json(&validation->sources), "results", runs);
    return json_with_notes(document, "notes", notes);
}

static void print_csv(Arena *arena, const Study *runs) {
    static const char *const headings[] = {"file",
                                           "name",
                                           "workload",
                                           "source",
                                           "gpus",
                                           "fits",
                                           "step_time_s",
                                           "step_time_low_s",
                                           "step_time_high_s",
                                           "measured_step_time_s",
                                           "step_time_error",
                                           "in_range",
                                           "peak_memory_bytes",
                                           "measured_peak_memory_bytes",
                                           "peak_memory_error"};
    Table table = {0};
    for (int i = 0; i < COUNT_OF(headings); i++) {
        table_column(arena, &table, ALIGN_LEFT, headings[i]);
    }
    for (int i = 0; i < runs->count; i++) {
        const Result *result = runs->items[i].result;
        const MeasuredSpec *measured = &result->scenario.measured;
        const Range *range = &result->projection->range;
        Agreement agreement = agreement_of(result);
        bool timed = measured->step_time_s > 0;
        table_cell(arena, &table, runs->items[i].label);
        table_cell(arena, &table, result->scenario.name ? result->scenario.name : "");
        table_cell(arena, &table, range->workload);
        table_cell(arena, &table, measured->source ? measured->source : "");
        table_number(arena, &table, result->gpus);
        table_cell(arena, &table, result->memory.fits ? "true" : "false");
        table_number(arena, &table, result->step_time_s);
        table_number(arena, &table, result->step_time_s * range->low);
        table_number(arena, &table, result->step_time_s * range->high);
        table_number(arena, &table, timed ? measured->step_time_s : NAN);
        table_number(arena, &table, agreement.time_error);
        table_cell(arena, &table, !timed ? "" : agreement.in_range ? "true" : "false");
        table_number(arena, &table, round(agreement.memory_bytes));
        table_number(arena, &table,
                     measured->peak_memory_bytes > 0 ? round(measured->peak_memory_bytes) : NAN);
        table_number(arena, &table, agreement.memory_error);
    }
    table_print_csv(arena, &table);
}

static void add_group(Arena *arena, Table *table, const RunGroup *group) {
    table_cell(arena, table, group->source ? arena_format(arena, "- %s", group->source) : group->workload);
    table_format(arena, table, "%d", group->runs);
    table_cell(arena, table, error_text(arena, group->time.median));
    table_cell(arena, table, error_text(arena, group->time.ninetieth));
    table_cell(arena, table, error_text(arena, group->time.largest));
    table_cell(arena, table, signed_error_text(arena, group->time.bias));
    table_format(arena, table, "%d/%d", group->in_range, group->time.count);
    table_cell(arena, table, error_text(arena, group->memory.median));
}

static void print_groups(Arena *arena, const Validation *validation) {
    static const char *const headings[] = {"runs", "median",   "90th",          "worst",
                                           "bias", "in range", "memory, median"};
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    for (int i = 0; i < COUNT_OF(headings); i++) {
        table_column(arena, &table, ALIGN_RIGHT, headings[i]);
    }
    for (int w = 0; w < validation->workloads.count; w++) {
        add_group(arena, &table, &validation->workloads.items[w]);
        for (int s = 0; s < validation->sources.count; s++) {
            if (strcmp(validation->sources.items[s].workload, validation->workloads.items[w].workload) == 0) {
                add_group(arena, &table, &validation->sources.items[s]);
            }
        }
    }
    print_paragraph(arena, STYLE_BOLD, "", "\nError of the step time, by kind and source");
    table_print(arena, &table);
}

static void print_worst(Arena *arena, const Study *runs, bool published) {
    RelativeErrors errors = {0};
    for (int i = 0; i < runs->count; i++) {
        double error = agreement_of(runs->items[i].result).time_error;
        ARRAY_PUSH(arena, &errors, isnan(error) ? 0 : error);
    }
    static const char *const headings[] = {"measured", "predicted", "error", "range", "memory"};
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    for (int i = 0; i < COUNT_OF(headings); i++) {
        table_column(arena, &table, ALIGN_RIGHT, headings[i]);
    }
    const size_t *order = errors_worst_first(arena, &errors);
    for (int i = 0; i < runs->count && i < WORST_SHOWN; i++) {
        const StudyPoint *point = &runs->items[order[i]];
        Agreement agreement = agreement_of(point->result);
        double measured_s = point->result->scenario.measured.step_time_s;
        table_cell(arena, &table, published ? strrchr(point->label, '/') + 1 : point->label);
        table_cell(arena, &table, measured_s > 0 ? units_format(arena, measured_s, UNIT_SECONDS) : "-");
        table_cell(arena, &table, units_format(arena, point->result->step_time_s, UNIT_SECONDS));
        table_cell(arena, &table, signed_error_text(arena, agreement.time_error));
        table_cell(arena, &table, measured_s == 0 ? "-" : agreement.in_range ? "in" : "out");
        table_cell(arena, &table, signed_error_text(arena, agreement.memory_error));
    }
    print_paragraph(arena, STYLE_BOLD, "",
                    runs->count > WORST_SHOWN ? "\nWorst misses" : "\nRuns, the worst first");
    table_print(arena, &table);
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    bool published = arguments->operands.count == 0;
    Study study = {0};
    Notes notes = {0};
    if (!(published ? published_runs_add(arena, &study, error)
                    : add_files(arena, &arguments->operands, &study, &notes, error)) ||
        !run_study(arena, arguments, &study, error)) {
        return false;
    }
    for (const StudyPoint *point = study.items; point < study.items + study.count; point++) {
        if (point->state == POINT_IMPOSSIBLE) {
            return error_input(error, "cannot simulate %s: %s", point->label, point->reason);
        }
        if (point->state == POINT_DONE && !point_fits(point)) {
            notes_add(arena, &notes, NOTE_WARNING, "", "%s ran, but is said not to fit.", point->label);
        }
    }
    Validation validation = validation_of(arena, &study);
    Strings verdict = verdict_of(arena, &validation, published);
    notes_add(arena, &notes, NOTE_REMARK, "",
              "An error is predicted / measured - 1, and the bias is its median with the sign.");
    if (published) {
        notes_add(
            arena, &notes, NOTE_REMARK, "",
            "rigsim's constants were fitted to these runs, among others, so expect more error on yours.");
    }
    if (arguments->json) {
        return print_json(validation_json(&validation, &verdict, &notes), error);
    }
    if (arguments->csv) {
        print_csv(arena, &validation.runs);
    } else if (validation.runs.count > 0) {
        print_headline(arena, verdict, true);
        print_groups(arena, &validation);
        print_worst(arena, &validation.runs, published);
        print_notes(arena, "Notes", &notes);
    }
    return true;
}

static const char *const examples[] = {
    "rigsim validate",
    "rigsim validate my-runs/*.yaml --csv",
    NULL,
};

const Command validate_command = {
    .summary = "How wrong is rigsim on published runs, or on mine?",
    .usage = "[FILE...]",
    .description =
        "Simulates scenarios that have a 'measured' section, and compares. Without a file it takes the "
        "published runs that are built in. Runs are grouped by measured.source, up to its first comma.",
    .examples = examples,
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON | ACCEPTS_CSV | ACCEPTS_THREADS,
    .order = 130,
    .run = run,
};
