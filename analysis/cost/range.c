#include "analysis/cost/range.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cost/traits.h"
#include "models/jobs/kinds.h"

extern const EmbeddedFiles analysis_files;

/* At an error of 1 the slow end would be infinite. */
#define LARGEST_ERROR 0.75
/* A cluster up to this many times the largest checked one is no leap. */
#define NEAR_SIZE_RATIO 2
/* With fewer runs than this, a device is still doubted. */
#define FEWEST_DEVICE_RUNS 3
/* A group's own error counts as much as that of all runs once it has this many sources. One can show that it
 * errs more; but only with nine does the worst of them bound the next in nine cases of ten. */
#define SOURCES_TO_WIDEN 1.0
#define SOURCES_TO_NARROW 9.0

/* The files explain the fields. */
typedef struct {
    Origin origin;
    double borrowed_device, untimed_device, unchecked_device;
    double unchecked_setting, unchecked_combination, relayed_cards, tenfold_size;
} Allowances;

typedef struct {
    Origin origin;
    int runs, sources, most_gpus;
    double error, same_gpu_speed_up_error, other_gpu_speed_up_error;
    const Node *groups, *traits;
} Checked;

static const Key allowance_rows[] = {
    {KEY("borrowed_device", KEY_NUMBER, Allowances, borrowed_device), .maximum = 1},
    {KEY("untimed_device", KEY_NUMBER, Allowances, untimed_device), .maximum = 1},
    {KEY("unchecked_device", KEY_NUMBER, Allowances, unchecked_device), .maximum = 1},
    {KEY("unchecked_setting", KEY_NUMBER, Allowances, unchecked_setting), .maximum = 1},
    {KEY("unchecked_combination", KEY_NUMBER, Allowances, unchecked_combination), .maximum = 1},
    {KEY("relayed_cards", KEY_NUMBER, Allowances, relayed_cards), .maximum = 1},
    {KEY("tenfold_size", KEY_NUMBER, Allowances, tenfold_size), .maximum = 1},
};
static const KeyTable allowance_keys = KEY_TABLE(Allowances, allowance_rows);

static const Key checked_rows[] = {
    {KEY("runs", KEY_INT, Checked, runs), .maximum = 1e6},
    {KEY("sources", KEY_INT, Checked, sources), .maximum = 1e6},
    {KEY("most_gpus", KEY_INT, Checked, most_gpus), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("error", KEY_NUMBER, Checked, error), .maximum = 100},
    {KEY("same_gpu_speed_up_error", KEY_NUMBER, Checked, same_gpu_speed_up_error), .maximum = 100},
    {KEY("other_gpu_speed_up_error", KEY_NUMBER, Checked, other_gpu_speed_up_error), .maximum = 100},
    {KEY("groups", KEY_TREE, Checked, groups)},
    {KEY("traits", KEY_TREE, Checked, traits)},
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
    ARRAY_PUSH(arena, &range->doubts, (Doubt){reason, error, false});
}

static void doubt_device(Arena *arena, const Device *device, bool has_runs, const Node *timed,
                         const Allowances *allowances, Range *range) {
    Doubt doubt = {
        arena_format(arena, "%s checked run used the %s", has_runs ? "hardly any" : "no", device->label),
        allowances->unchecked_device, true};
    if (device->borrowed) {
        doubt.reason = arena_format(arena, "the %s's efficiencies are estimates", device->label);
        doubt.error = allowances->borrowed_device;
    } else if (!lists(timed, device->name)) {
        doubt.reason = arena_format(arena, "%s, whose kernels were never timed by shape", doubt.reason);
        doubt.error = allowances->untimed_device;
    }
    if (!has_doubt(range, doubt.reason)) {
        ARRAY_PUSH(arena, &range->doubts, doubt);
    }
}

static void doubt_cluster(Arena *arena, const Cluster *cluster, const Node *timed, const Checked *checked,
                          const Allowances *allowances, Range *range) {
    for (int kind = 0; kind < cluster_kinds(cluster); kind++) {
        const Device *device = cluster_kind_device(cluster, kind);
        const Node *runs = tree_get(tree_get(checked->groups, device_trait_name(arena, device)), "runs");
        if (!runs || strtol(runs->text, NULL, 10) < FEWEST_DEVICE_RUNS) {
            doubt_device(arena, device, runs != NULL, timed, allowances, range);
        }
    }
    double ratio = (double)cluster_gpus(cluster) / checked->most_gpus;
    if (ratio > NEAR_SIZE_RATIO) {
        add_doubt(arena, range, allowances->tenfold_size * log10(ratio),
                  arena_format(arena, "%d GPUs is far beyond the largest checked run, on %d",
                               cluster_gpus(cluster), checked->most_gpus));
    }
}

static void doubt_relay(Arena *arena, const Notes *notes, double allowance, Range *range) {
    for (const Note *note = notes->items; note < notes->items + notes->count; note++) {
        if (note->kind == NOTE_UNCHECKED && strcmp(note->key, "cluster.pcie.relay_bandwidth") == 0) {
            add_doubt(arena, range, allowance,
                      "the host may not keep up with the copies between so many cards");
        }
    }
}

static void doubt_traits(Arena *arena, Traits traits, const Checked *checked, const Allowances *allowances,
                         Range *range) {
    Traits doubted = {0};
    for (const Trait *trait = traits.items; trait < traits.items + traits.count; trait++) {
        bool covered = lists(checked->traits, trait->name) || lists(checked->traits, trait->said);
        for (int i = 0; i < doubted.count; i++) {
            covered |= trait_includes(trait, &doubted.items[i]);
        }
        if (!covered) {
            ARRAY_PUSH(arena, &doubted, *trait);
            add_doubt(arena, range,
                      trait->keys.count > 1 ? allowances->unchecked_combination
                                            : allowances->unchecked_setting,
                      arena_format(arena, "no checked run had %s", trait->said));
        }
    }
}

/* The root mean square over the job's groups. The runs of one source err together, so a group of few sources
 * is drawn towards the error of all runs. */
static bool error_of_groups(Arena *arena, Traits groups, const Checked *checked, double *result,
                            Error *error) {
    double squares = 0;
    for (int i = 0; i < groups.count; i++) {
        Checked group = {0};
        if (!keys_read(arena, &checked_keys, tree_get(checked->groups, groups.items[i].name), "groups",
                       &group, error)) {
            return false;
        }
        double weight = group.sources / (group.sources + (group.error > checked->error ? SOURCES_TO_WIDEN
                                                                                       : SOURCES_TO_NARROW));
        squares += weight * group.error * group.error + (1 - weight) * checked->error * checked->error;
    }
    *result = groups.count > 0 ? sqrt(squares / groups.count) : checked->error;
    return true;
}

bool range_from(Arena *arena, const Node *rules, const Node *errors, const Scenario *scenario, Range *range,
                Error *error) {
    const Job *job = &scenario->job;
    const char *workload = job_errors_key(job);
    Allowances allowances = {0};
    Checked checked = {.most_gpus = 1};
    if (!keys_read(arena, &allowance_keys, tree_get(rules, "allowances"), "allowances", &allowances, error) ||
        !keys_read(arena, &checked_keys, errors, workload, &checked, error)) {
        return false;
    }
    *range = (Range){.workload = workload,
                     .device = job->cluster.gpu.name,
                     .runs = checked.runs,
                     .same_gpu_speed_up_error = checked.same_gpu_speed_up_error,
                     .other_gpu_speed_up_error = checked.other_gpu_speed_up_error};
    const Node *written = scenario_write(arena, scenario);
    if (!error_of_groups(arena, traits_of(arena, rules, "groups", job, written), &checked,
                         &range->checked_error, error)) {
        return false;
    }
    if (checked.runs > 0) {
        doubt_cluster(arena, &job->cluster, tree_get(rules, "timed_devices"), &checked, &allowances, range);
        doubt_relay(arena, &scenario->notes, allowances.relayed_cards, range);
        doubt_traits(arena, traits_of(arena, rules, "traits", job, written), &checked, &allowances, range);
    } else {
        add_doubt(arena, range, 0, "no run of this kind was checked");
    }
    range->error = range->checked_error;
    for (int i = 0; i < range->doubts.count; i++) {
        range->error = hypot(range->error, range->doubts.items[i].error);
    }
    /* An error is predicted / real - 1. */
    range->low = 1 / (1 + range->error);
    range->high = 1 / (1 - fmin(range->error, LARGEST_ERROR));
    return true;
}

bool range_rules(Arena *arena, const Node **rules, Error *error) {
    return tree_load_embedded(arena, &analysis_files, "analysis/errors.yaml", rules, error);
}

bool range_of(Arena *arena, const Scenario *scenario, Range *range, Error *error) {
    const char *path = arena_format(arena, ERRORS_FILE_FORMAT, job_errors_key(&scenario->job));
    const Node *rules = NULL, *errors = NULL;
    return range_rules(arena, &rules, error) &&
           tree_load_embedded(arena, &analysis_files, path, &errors, error) &&
           range_from(arena, rules, errors, scenario, range, error);
}

static double with_own_doubts(double error, const Range *range, const Range *other) {
    for (int i = 0; i < range->doubts.count; i++) {
        const Doubt *doubt = &range->doubts.items[i];
        error = has_doubt(other, doubt->reason) ? error : hypot(error, doubt->error);
    }
    return error;
}

double range_speed_up_error(const Range *a, const Range *b) {
    double checked = strcmp(a->device, b->device) == 0
                         ? fmax(a->same_gpu_speed_up_error, b->same_gpu_speed_up_error)
                         : fmax(a->other_gpu_speed_up_error, b->other_gpu_speed_up_error);
    return with_own_doubts(with_own_doubts(checked, a, b), b, a);
}

bool range_doubts_device_alone(const Range *range, const Range *other) {
    for (int i = 0; i < range->doubts.count; i++) {
        if (range->doubts.items[i].of_device && !has_doubt(other, range->doubts.items[i].reason)) {
            return true;
        }
    }
    return false;
}
