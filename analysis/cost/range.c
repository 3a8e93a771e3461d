#include "analysis/cost/range.h"

#include <math.h>
#include <string.h>

#include "models/jobs/kinds.h"
#include "models/workloads/workload.h"

extern const EmbeddedFiles analysis_files;

/* At an error of 1 the slow end would be infinite. */
#define LARGEST_ERROR 0.75
/* A cluster up to this many times the largest checked one is no leap. */
#define NEAR_SIZE_RATIO 2

/* errors.yaml explains the fields of both. */
typedef struct {
    Origin origin;
    double borrowed_device, unchecked_device, unchecked_setting, tenfold_size;
} Allowances;

typedef struct {
    Origin origin;
    int runs, most_gpus;
    double time_error, left_out_error, speed_up_error;
    const Node *devices, *settings;
} Checked;

static const Key allowance_rows[] = {
    {KEY("borrowed_device", KEY_NUMBER, Allowances, borrowed_device), .maximum = 1},
    {KEY("unchecked_device", KEY_NUMBER, Allowances, unchecked_device), .maximum = 1},
    {KEY("unchecked_setting", KEY_NUMBER, Allowances, unchecked_setting), .maximum = 1},
    {KEY("tenfold_size", KEY_NUMBER, Allowances, tenfold_size), .maximum = 1},
};
static const KeyTable allowance_keys = KEY_TABLE(Allowances, allowance_rows);

static const Key checked_rows[] = {
    {KEY("runs", KEY_INT, Checked, runs), .maximum = 1e6},
    {KEY("most_gpus", KEY_INT, Checked, most_gpus), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("time_error", KEY_NUMBER, Checked, time_error), .maximum = 10},
    {KEY("left_out_error", KEY_NUMBER, Checked, left_out_error), .maximum = 10},
    {KEY("speed_up_error", KEY_NUMBER, Checked, speed_up_error), .maximum = 10},
    {KEY("devices", KEY_TREE, Checked, devices)},
    {KEY("settings", KEY_TREE, Checked, settings)},
};
static const KeyTable checked_keys = KEY_TABLE(Checked, checked_rows);

static bool lists(const Node *list, const char *text) {
    for (int i = 0; list && text && i < list->children.count; i++) {
        if (list->children.items[i]->text && strcmp(list->children.items[i]->text, text) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_doubt(const Range *range, const char *reason) {
    for (int i = 0; i < range->doubts.count; i++) {
        if (strcmp(range->doubts.items[i].reason, reason) == 0) {
            return true;
        }
    }
    return false;
}

static void add_doubt(Arena *arena, Range *range, double error, const char *reason) {
    if (!has_doubt(range, reason)) {
        ARRAY_PUSH(arena, &range->doubts, (Doubt){reason, error});
    }
}

static void doubt_cluster(Arena *arena, const Cluster *cluster, const Checked *checked,
                          const Allowances *allowances, Range *range) {
    for (int kind = 0; kind < cluster_kinds(cluster); kind++) {
        const Device *device = cluster_kind_device(cluster, kind);
        if (lists(checked->devices, device->name)) {
            continue;
        }
        add_doubt(arena, range, device->borrowed ? allowances->borrowed_device : allowances->unchecked_device,
                  arena_format(arena,
                               device->borrowed ? "the %s's efficiencies are estimates"
                                                : "no checked run used the %s",
                               device->label));
    }
    double ratio = (double)cluster_gpus(cluster) / checked->most_gpus;
    if (ratio > NEAR_SIZE_RATIO) {
        add_doubt(arena, range, allowances->tenfold_size * log10(ratio),
                  arena_format(arena, "%d GPUs is far beyond the largest checked run, on %d",
                               cluster_gpus(cluster), checked->most_gpus));
    }
}

/* Wiring that the job never uses cannot add to its error. */
static bool is_unused(const Job *job, const char *key) {
    return (strcmp(key, "cluster.interconnect") == 0 && job->cluster.gpus_per_node == 1) ||
           (strcmp(key, "cluster.network.type") == 0 && job_nodes(job) == 1);
}

static void doubt_settings(Arena *arena, const Scenario *scenario, const Node *settings, double allowance,
                           Range *range) {
    const Node *written = scenario_write(arena, scenario);
    for (int i = 0; settings && i < settings->children.count; i++) {
        const Node *values = settings->children.items[i];
        const Node *value = tree_find(written, values->key);
        if (value && !lists(values, value->text) && !is_unused(&scenario->job, values->key)) {
            add_doubt(arena, range, allowance,
                      arena_format(arena, "no checked run had %s%s%s", values->key, value->text ? " " : "",
                                   value->text ? value->text : ""));
        }
    }
}

bool range_from(Arena *arena, const Node *errors, const Scenario *scenario, Range *range, Error *error) {
    const char *workload = job_errors_key(&scenario->job);
    Allowances allowances = {0};
    Checked checked = {.most_gpus = 1};
    if (!keys_read(arena, &allowance_keys, tree_get(errors, "allowances"), "allowances", &allowances,
                   error) ||
        !keys_read(arena, &checked_keys, tree_get(errors, workload), workload, &checked, error)) {
        return false;
    }
    /* No user's job was in the fit. It is still not expected to do better than those that were. */
    double unseen_error = fmax(checked.left_out_error, checked.time_error);
    *range = (Range){.workload = workload,
                     .runs = checked.runs,
                     .checked_error = unseen_error,
                     .checked_speed_up_error = checked.speed_up_error,
                     .error = unseen_error};
    if (checked.runs > 0) {
        doubt_cluster(arena, &scenario->job.cluster, &checked, &allowances, range);
        doubt_settings(arena, scenario, checked.settings, allowances.unchecked_setting, range);
    } else {
        add_doubt(arena, range, 0, "no run of this kind was checked");
    }
    for (int i = 0; i < range->doubts.count; i++) {
        range->error = hypot(range->error, range->doubts.items[i].error);
    }
    /* An error is predicted / real - 1. */
    range->low = 1 / (1 + range->error);
    range->high = 1 / (1 - fmin(range->error, LARGEST_ERROR));
    return true;
}

bool range_of(Arena *arena, const Scenario *scenario, Range *range, Error *error) {
    const Node *errors = NULL;
    return tree_load_embedded(arena, &analysis_files, ERRORS_FILE, &errors, error) &&
           range_from(arena, errors, scenario, range, error);
}

static double with_own_doubts(double error, const Range *range, const Range *other) {
    for (int i = 0; i < range->doubts.count; i++) {
        const Doubt *doubt = &range->doubts.items[i];
        error = has_doubt(other, doubt->reason) ? error : hypot(error, doubt->error);
    }
    return error;
}

double range_speed_up_error(const Range *a, const Range *b) {
    double checked = fmax(a->checked_speed_up_error, b->checked_speed_up_error);
    return with_own_doubts(with_own_doubts(checked, a, b), b, a);
}
