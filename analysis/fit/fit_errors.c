#include "analysis/fit/fit_errors.h"

#include <math.h>
#include <string.h>

#include "analysis/cost/range.h"
#include "analysis/fit/records.h"
#include "analysis/studies/error_spread.h"
#include "models/jobs/kinds.h"
#include "models/simulation/simulation.h"
#include "sim/base/names.h"
#include "sim/base/workers.h"

/* Pairs grow with the square of a source's size, so those of a large source are thinned evenly. */
#define PAIRS_PER_SOURCE 40

typedef struct {
    const char *source;
    const Node *written;
    Scenario *scenario;
    double measured_s, predicted_s;
    int job; /* the first case of the same source, model, sequence length and precision */
} Case;

typedef ARRAY(Case) Cases;

static bool same_at(const Case *a, const Case *b, const char *path) {
    const Node *nodes[] = {tree_find(a->written, path), tree_find(b->written, path)};
    if (!nodes[0] || !nodes[1]) {
        return nodes[0] == nodes[1];
    }
    json_t *first = tree_to_json(nodes[0]), *second = tree_to_json(nodes[1]);
    bool same = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return same;
}

static int first_of_job(const Cases *cases, const Case *item) {
    for (int i = 0; i < cases->count; i++) {
        const Case *other = &cases->items[i];
        if (strcmp(other->source, item->source) == 0 && same_at(other, item, "model") &&
            same_at(other, item, "training.seq_len") && same_at(other, item, "training.precision")) {
            return i;
        }
    }
    return cases->count;
}

static bool predict(const WorkItem *item, void *context, Error *error) {
    Case *one = &((Cases *)context)->items[item->index];
    Job job = one->scenario->job;
    return simulate_step_s(item->scratch, &job, &one->predicted_s, error);
}

static bool load(Arena *arena, const char *path, Cases *cases, Error *error) {
    const Node *rows = NULL;
    if (!records_load_json_lines(arena, path, &rows, error)) {
        return false;
    }
    for (int i = 0; i < rows->children.count; i++) {
        const Node *row = rows->children.items[i];
        if (strcmp(record_text(row, "trust"), "core") != 0 || !tree_find(row, "measured.step_time_s")) {
            continue;
        }
        MeasuredRun run;
        if (!run_fit_read(arena, row, "measured.step_time_s", simulate_step_s, &run, error)) {
            return false;
        }
        Case item = {run.source, tree_get(row, "scenario"), run.scenario, .measured_s = run.measured};
        item.job = first_of_job(cases, &item);
        ARRAY_PUSH(arena, cases, item);
    }
    if (cases->count == 0) {
        return error_input(error, "%s: no case has \"trust\": \"core\" and a step time", path);
    }
    return workers_run(arena, &(Workers){0}, cases->count, predict, cases, NULL, error);
}

/* Of every two runs of one job on different clusters. */
static RelativeErrors pair_errors(Arena *arena, const Cases *cases, const char *source) {
    RelativeErrors errors = {0};
    const Case *end = cases->items + cases->count;
    for (int job = 0; job < cases->count; job++) {
        for (const Case *a = &cases->items[job]; a < end; a++) {
            for (const Case *b = a + 1; a->job == job && strcmp(a->source, source) == 0 && b < end; b++) {
                if (b->job == job && !same_at(a, b, "cluster")) {
                    ARRAY_PUSH(arena, &errors,
                               a->predicted_s / b->predicted_s / (a->measured_s / b->measured_s) - 1);
                }
            }
        }
    }
    return errors;
}

static ErrorSpread speed_up_spread(Arena *arena, const Cases *cases) {
    Strings sources = {0};
    for (int i = 0; i < cases->count; i++) {
        strings_add(arena, &sources, "%s", cases->items[i].source);
    }
    RelativeErrors kept = {0};
    for (int s = 0; s < sources.count; s++) {
        RelativeErrors all = pair_errors(arena, cases, sources.items[s]);
        for (int i = 0; i < all.count; i += (all.count + PAIRS_PER_SOURCE - 1) / PAIRS_PER_SOURCE) {
            ARRAY_PUSH(arena, &kept, all.items[i]);
        }
    }
    return error_spread(arena, &kept);
}

static void print_spread(FILE *report, const char *workload, const char *figure, ErrorSpread spread) {
    fprintf(report, "%-13s%-10s%6d%8.1f%7.1f%7.1f%+7.1f\n", workload, figure, spread.count,
            100 * spread.median, 100 * spread.mean, 100 * spread.ninetieth, 100 * spread.bias);
}

static bool set_figures(Arena *arena, const Cases *cases, const char *workload, ConstantsFile *file,
                        FILE *report, Error *error) {
    RelativeErrors errors = {0};
    double most_gpus = 0;
    for (int i = 0; i < cases->count; i++) {
        ARRAY_PUSH(arena, &errors, cases->items[i].predicted_s / cases->items[i].measured_s - 1);
        most_gpus = fmax(most_gpus, cluster_gpus(&cases->items[i].scenario->job.cluster));
    }
    ErrorSpread time = error_spread(arena, &errors), speed_up = speed_up_spread(arena, cases);
    print_spread(report, workload, "step time", time);
    if (speed_up.count > 0) {
        print_spread(report, workload, "speed-up", speed_up);
    }
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"runs", cases->count},
        {"most_gpus", most_gpus},
        {"time_error", time.ninetieth},
        /* Without a pair to check, it is the error of a ratio of two independent times. */
        {"speed_up_error", speed_up.count > 0 ? speed_up.ninetieth : M_SQRT2 * time.ninetieth},
    };
    for (int i = 0; i < COUNT_OF(figures); i++) {
        if (!constants_file_set(arena, file, keys_path(arena, workload, figures[i].key), figures[i].value,
                                UNIT_NONE, error)) {
            return false;
        }
    }
    return true;
}

/* Strings each name that only one of them has. */
static void compare_lists(Arena *arena, const char *key, const Node *list, const Strings *used,
                          Strings *wrong) {
    Strings listed = {0};
    for (int i = 0; list && i < list->children.count; i++) {
        const char *name = list->children.items[i]->text;
        ARRAY_PUSH(arena, &listed, name ? name : "");
        if (names_find(listed.items[i], used->items, used->count) < 0) {
            strings_add(arena, wrong, "%s: remove %s, which no case has", key, listed.items[i]);
        }
    }
    for (int i = 0; i < used->count; i++) {
        if (names_find(used->items[i], listed.items, listed.count) < 0) {
            strings_add(arena, wrong, "%s: add %s", key, used->items[i]);
        }
    }
}

static void check_lists(Arena *arena, const Cases *cases, const Node *entry, Strings *wrong) {
    const Node *settings = tree_get(entry, "settings");
    int count = settings ? settings->children.count : 0;
    Strings devices = {0}, *values = ARENA_NEW(arena, Strings, count);
    for (int i = 0; i < cases->count; i++) {
        const Scenario *scenario = cases->items[i].scenario;
        strings_add(arena, &devices, "%s", scenario->job.cluster.gpu.name);
        const Node *resolved = scenario_write(arena, scenario);
        for (int s = 0; s < count; s++) {
            const Node *value = tree_find(resolved, settings->children.items[s]->key);
            if (value) {
                strings_add(arena, &values[s], "%s", value->text ? value->text : "a section; remove the key");
            }
        }
    }
    compare_lists(arena, keys_path(arena, entry->key, "devices"), tree_get(entry, "devices"), &devices,
                  wrong);
    for (int s = 0; s < count; s++) {
        const Node *list = settings->children.items[s];
        compare_lists(arena, arena_format(arena, "%s.settings, %s", entry->key, list->key), list, &values[s],
                      wrong);
    }
}

static bool load_file(Arena *arena, const char *source_dir, ConstantsFile *file, Error *error) {
    return constants_file_load(arena, arena_format(arena, "%s/" ERRORS_FILE, source_dir), file, error);
}

bool fit_errors(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    ConstantsFile file;
    Strings wrong = {0};
    if (!load_file(arena, source_dir, &file, error)) {
        return false;
    }
    fprintf(report, "%-23s%6s%8s%7s%7s%7s\n", "error, %", "count", "median", "mean", "90th", "bias");
    Strings workloads = job_errors_keys(arena);
    for (int i = 0; i < workloads.count; i++) {
        const char *workload = workloads.items[i];
        Cases cases = {0};
        if (!load(arena, arena_format(arena, "%s/cases/%s.jsonl", reference_dir, workload), &cases, error) ||
            !set_figures(arena, &cases, workload, &file, report, error)) {
            return false;
        }
        check_lists(arena, &cases, tree_get(file.root, workload), &wrong);
    }
    for (int i = 0; i < wrong.count; i++) {
        fprintf(report, "%s\n", wrong.items[i]);
    }
    return constants_file_save(arena, &file, error) &&
           (wrong.count == 0 ||
            error_input(error, "%s: the figures are rewritten, but its lists need the changes above",
                        file.path));
}

bool left_out_error_save(Arena *arena, const RunFit *fit, int count, const char *workload,
                         const char *source_dir, FILE *report, Error *error) {
    RelativeErrors errors = {0};
    for (int i = 0; i < count; i++) {
        if (fit->runs.items[i].core) {
            ARRAY_PUSH(arena, &errors, expm1(fit->runs.items[i].left_out_residual));
        }
    }
    ErrorSpread spread = error_spread(arena, &errors);
    if (spread.count == 0) {
        return true;
    }
    fprintf(report, "%d %s runs, each with its source left out: median %.1f%%, mean %.1f%%, 90th %.1f%%\n",
            spread.count, workload, 100 * spread.median, 100 * spread.mean, 100 * spread.ninetieth);
    ConstantsFile file;
    return load_file(arena, source_dir, &file, error) &&
           constants_file_set(arena, &file, keys_path(arena, workload, "left_out_error"), spread.ninetieth,
                              UNIT_NONE, error) &&
           constants_file_save(arena, &file, error);
}
