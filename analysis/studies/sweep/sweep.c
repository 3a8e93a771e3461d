#include "analysis/studies/sweep/sweep.h"

#include <string.h>

#include "scenarios/reader/sections/batch.h"
#include "sim/base/text.h"

/* Spread over the grid, so that a fault in the scenario itself is not met 100,000 times. */
#define MOST_POINTS_TRIED 1000

/* Whether one of the point's values says something about `key` itself. */
static bool point_gives(const Grid *grid, int point, const char *key) {
    for (int a = 0; a < grid->count; a++) {
        for (int k = 0; k < grid->items[a].keys.count; k++) {
            const char *varied = grid->items[a].keys.items[k];
            if (key_is_within(varied, key) ||
                (key_is_within(key, varied) &&
                 tree_find(grid_value(grid, point, a)->nodes[k], key + strlen(varied) + 1))) {
                return true;
            }
        }
    }
    return false;
}

static bool point_document(Arena *arena, const Sweep *sweep, int point, const Node **document, Error *error) {
    *document = sweep->document;
    bool applied = grid_apply(arena, &sweep->grid, point, document, error);
    for (int i = 0; applied && i < sweep->kept.count; i++) {
        const VariedKey *setting = &sweep->kept.items[i];
        applied = point_gives(&sweep->grid, point, setting->key) ||
                  scenario_set(arena, document, setting->key, setting->value, error);
    }
    return applied;
}

static bool read_point(Arena *arena, const Sweep *sweep, int point, int batch, Scenario **scenario,
                       Error *error) {
    for (int a = 0; a < sweep->grid.count; a++) {
        const Error *impossible = grid_value(&sweep->grid, point, a)->impossible;
        if (impossible) {
            *error = *impossible;
            return false;
        }
    }
    const Node *document = NULL;
    Scenarios scenarios;
    if (!point_document(arena, sweep, point, &document, error) ||
        !scenario_read(arena, document, &scenarios, error)) {
        return false;
    }
    *scenario = &scenarios.items[0];
    if (batch) {
        scenario_default_batch(arena, *scenario, batch);
    }
    return true;
}

bool sweep_add_point(Arena *arena, const Sweep *sweep, int point, Study *study, Error *error) {
    const Grid *grid = &sweep->grid;
    TextBuilder label = {0};
    for (int a = 0; a < grid->count; a++) {
        text_append(arena, &label, a ? ", " : "");
        text_append(arena, &label, grid_value(grid, point, a)->phrase);
    }
    Scenario *scenario = NULL;
    bool read = read_point(arena, sweep, point, sweep->default_batch, &scenario, error);
    if (!read && error->kind == ERROR_SYSTEM) {
        return false;
    }

    StudyPoint *added = read ? study_add(arena, study, text_of(&label), scenario)
                             : study_add_impossible(arena, study, text_of(&label), error_without_flag(error));
    added->reason_key = read ? NULL : arena_format(arena, "%s", error->key);
    for (int a = 0; a < grid->count; a++) {
        const Strings *keys = &grid->items[a].keys;
        const AxisValue *value = grid_value(grid, point, a);
        for (int k = 0; k < keys->count; k++) {
            const char *key = strcmp(keys->items[k], "clusters") == 0 ? "cluster" : keys->items[k];
            const Node *node =
                key == keys->items[k] ? value->nodes[k] : tree_scalar(arena, value->label, true);
            ARRAY_PUSH(arena, &added->varied, (VariedKey){key, node});
        }
    }
    return true;
}

/* Points that are read before any is run. */
typedef struct {
    const Sweep *sweep;
    IntList points;
    int64_t *one_pass; /* of each: what its default batch must be a multiple of; 0 when it needs none */
} Survey;

static bool ends_the_sweep(const Error *error) {
    return error->kind == ERROR_SYSTEM || error->kind == ERROR_UNKNOWN_NAME;
}

static bool survey_point(const WorkItem *item, void *context, Error *error) {
    const Survey *survey = context;
    Scenario *scenario = NULL;
    if (!read_point(item->scratch, survey->sweep, survey->points.items[item->index], 0, &scenario, error)) {
        return !ends_the_sweep(error);
    }
    survey->one_pass[item->index] = scenario_batch_multiple(scenario);
    return true;
}

static bool moves_the_batch(const Axis *axis) {
    static const char *const keys[] = {"clusters",
                                       "cluster.system",
                                       "cluster.gpu.base",
                                       "cluster.gpus",
                                       "cluster.nodes",
                                       "cluster.gpus_per_node",
                                       "cluster.interconnect",
                                       "parallel.data",
                                       "parallel.tensor",
                                       "parallel.pipeline",
                                       "parallel.context",
                                       "training.micro_batch",
                                       "training.global_batch",
                                       "include"};
    for (int k = 0; k < axis->keys.count; k++) {
        for (int i = 0; i < COUNT_OF(keys); i++) {
            if (key_is_within(keys[i], axis->keys.items[k])) {
                return true;
            }
        }
    }
    return false;
}

/* Every combination that could need another default batch, and each other value that may hold a name. */
static IntList points_to_survey(Arena *arena, const Grid *grid, int sample) {
    IntList points = {0};
    ARRAY_PUSH(arena, &points, sample);
    for (int combining = 1; combining >= 0; combining--) {
        for (int a = 0; a < grid->count; a++) {
            const Axis *axis = &grid->items[a];
            bool wanted = moves_the_batch(axis) ? combining : !combining && axis->holds_names;
            int own = grid_index(grid, sample, a), stride = grid_stride(grid, a);
            int starts = combining ? points.count : 1;
            for (int i = 0; wanted && i < starts * axis->values.count; i++) {
                int point = points.items[i % starts] + (i / starts - own) * stride;
                if (i / starts != own) {
                    ARRAY_PUSH(arena, &points, point);
                }
            }
        }
    }
    return points;
}

typedef struct {
    const Sweep *sweep;
    int point;
} Attempt;

static bool attempt_point(Arena *scratch, void *context, Error *error) {
    const Attempt *attempt = context;
    Scenario *scenario = NULL;
    return read_point(scratch, attempt->sweep, attempt->point, 0, &scenario, error);
}

static bool find_sample(const Sweep *sweep, int *sample, Error *error) {
    const int64_t prime = 1000003; /* above any count of points, so that its multiples visit each once */
    int points = grid_points(&sweep->grid);
    for (int i = 0; i < points && i < MOST_POINTS_TRIED; i++) {
        Error failure;
        *sample = points <= MOST_POINTS_TRIED ? i : (int)(i * prime % points);
        if (arena_with_scratch(attempt_point, &(Attempt){sweep, *sample}, &failure)) {
            return true;
        }
        if (i == 0 || ends_the_sweep(&failure)) {
            *error = failure;
        }
        if (ends_the_sweep(&failure)) {
            break;
        }
    }
    return false;
}

bool sweep_settle(Arena *arena, int threads, Sweep *sweep, Error *error) {
    int point = 0;
    Scenario *sample = NULL;
    if (!grid_check(arena, &sweep->grid, error) || !find_sample(sweep, &point, error) ||
        !read_point(arena, sweep, point, 0, &sample, error)) {
        return false;
    }
    sweep->sample = sample;
    Survey survey = {sweep, points_to_survey(arena, &sweep->grid, point), NULL};
    survey.one_pass = ARENA_NEW(arena, int64_t, survey.points.count);
    return workers_run(arena, &(Workers){.threads = threads}, survey.points.count, survey_point, &survey,
                       NULL, error) &&
           batch_suiting_all(survey.one_pass, survey.points.count, &sample->job.training.origin,
                             &sweep->default_batch, error);
}

/* Each entry of `clusters` becomes a value, as a list of one, so that it keeps its own sections. */
static bool add_clusters(Arena *arena, const Node *entries, Sweep *sweep, Error *error) {
    Axis axis = {.place = entries};
    ARRAY_PUSH(arena, &axis.keys, "clusters");
    for (int i = 0; i < entries->children.count; i++) {
        const Node *entry = entries->children.items[i];
        Node *alone = tree_copy(arena, entries);
        alone->children.items[0] = entry;
        alone->children.count = 1;
        const Node *name = tree_stated(entry, "name");
        AxisValue value = axis_value(arena, "cluster", name ? name : entry);
        value.nodes[0] = alone;
        ARRAY_PUSH(arena, &axis.values, value);
    }
    Grid grid = {0};
    ARRAY_PUSH(arena, &grid, axis);
    for (int a = 0; a < sweep->grid.count; a++) {
        const Axis *other = &sweep->grid.items[a];
        for (int k = 0; k < other->keys.count; k++) {
            if (strcmp(other->keys.items[k], "cluster") == 0) {
                return tree_error(error, other->place, "cluster",
                                  "the scenario lists 'clusters' already; keep one of them");
            }
        }
        ARRAY_PUSH(arena, &grid, *other);
    }
    sweep->grid = grid;
    return true;
}

static bool is_kept(const Sweep *sweep, const char *key) {
    for (int i = 0; i < sweep->kept.count; i++) {
        if (key_is_within(sweep->kept.items[i].key, key)) {
            return true;
        }
    }
    return false;
}

/* A mapping replaces its whole section, as with --set, which is easy to overlook. */
static void note_dropped_keys(Arena *arena, const Axis *axis, int k, Sweep *sweep) {
    const char *key = axis->keys.items[k];
    const Node *section = tree_find(sweep->document, key);
    for (int i = 0; section && section->kind == NODE_MAP && i < section->children.count; i++) {
        const char *inner = section->children.items[i]->key, *path = keys_path(arena, key, inner);
        bool dropped = false;
        for (int v = 0; v < axis->values.count && !dropped; v++) {
            const Node *value = axis->values.items[v].nodes[k];
            dropped = value->kind == NODE_MAP && !tree_get(value, inner);
        }
        if (dropped && !is_kept(sweep, path) && strcmp(path, "parallel.search") != 0) {
            notes_add(
                arena, &sweep->notes, NOTE_NO_EFFECT, path,
                "%s is dropped: each value of %s replaces that whole section. Repeat it in the values to "
                "keep it.",
                path, key);
        }
    }
}

/* What varying key number `k` of an axis does to the settings and to the rest of its section. */
static void meet_settings(Arena *arena, const Axis *axis, int k, Settings settings, Sweep *sweep) {
    const char *key = axis->keys.items[k];
    for (int i = 0; i < settings.count; i++) {
        if (strcmp(settings.items[i].key, key) == 0) {
            notes_add(arena, &sweep->notes, NOTE_NO_EFFECT, key,
                      "--set %s has no effect: that key is varied.", key);
        } else if (key_is_within(settings.items[i].key, key)) {
            ARRAY_PUSH(arena, &sweep->kept, settings.items[i]);
        }
    }
    note_dropped_keys(arena, axis, k, sweep);
}

bool sweep_of_keys(Arena *arena, const Node *document, const Strings *flags, Settings settings, int threads,
                   Sweep *sweep, Error *error) {
    *sweep = (Sweep){.kind = SWEEP_KEYS, .document = tree_set(arena, document, "sweep", NULL)};
    if (!grid_read(arena, tree_stated(document, "sweep"), flags, &sweep->grid, error)) {
        return false;
    }
    if (sweep->grid.count == 0) {
        return error_input(error, "nothing is varied; add --vary KEY=A,B,C, such as --vary "
                                  "cluster.network.speed=100Gb/s,400Gb/s, or a 'sweep:' section");
    }
    for (int a = 0; a < sweep->grid.count; a++) {
        for (int k = 0; k < sweep->grid.items[a].keys.count; k++) {
            meet_settings(arena, &sweep->grid.items[a], k, settings, sweep);
        }
    }
    const Node *entries = tree_stated(document, "clusters");
    bool several = entries && entries->kind == NODE_LIST && entries->children.count > 1;
    if ((several && !add_clusters(arena, entries, sweep, error)) ||
        !sweep_settle(arena, threads, sweep, error)) {
        return false;
    }
    bool searched = sweep->sample->job.parallel.search;
    bool parallel_varies = false;
    for (int a = 0; a < sweep->grid.count; a++) {
        const char *key = sweep->grid.items[a].keys.items[0];
        parallel_varies = parallel_varies || strcmp(key, "parallel") == 0 || strcmp(key, "clusters") == 0;
    }
    if (!parallel_varies) {
        notes_add(arena, &sweep->assumptions, NOTE_ASSUMED, "parallel", "%s",
                  searched ? "Each point is on its own best plan, within any keys that are given."
                           : "Every point keeps the layout under parallel; with --set parallel=auto each is "
                             "planned afresh.");
    }
    return true;
}
