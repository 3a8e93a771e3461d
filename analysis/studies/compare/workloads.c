#include "analysis/studies/compare/workloads.h"

#include "analysis/cost/projection.h"
#include "scenarios/reader/layers.h"

/* They describe the machines, which every workload shares. */
static bool check_keys(Arena *arena, const Node *entry, const char *path, Error *error) {
    static const char *const shared[] = {"cluster", "clusters", "economics", "faults", "sweep", "workloads"};
    static const char *const lengths[] = {"training.tokens", "training.samples", "training.steps",
                                          "training.epochs"};
    for (int i = 0; i < COUNT_OF(shared); i++) {
        if (tree_stated(entry, shared[i])) {
            return tree_error(error, tree_get(entry, shared[i]), keys_path(arena, path, shared[i]),
                              "all the workloads share this; move it to the top level");
        }
    }
    for (int i = 0; i < COUNT_OF(lengths) && tree_stated(entry, "share"); i++) {
        if (tree_find(entry, lengths[i])) {
            return tree_error(error, tree_get(entry, "share"), keys_path(arena, path, "share"),
                              "%s says how much of this work there is already; keep one of them", lengths[i]);
        }
    }
    return true;
}

static bool read_workload(Arena *arena, const Node *common, const Node *entry, int index, Workload *workload,
                          Error *error) {
    const char *path = arena_format(arena, "workloads[%d]", index);
    const Node *name = tree_stated(entry, "name"), *share = tree_stated(entry, "share");
    if (entry->kind != NODE_MAP) {
        return tree_error(error, entry, path, "expected a job, such as {model: llama-3.1-8b, share: 60%%}");
    }
    const Node *own = tree_set(arena, tree_set(arena, entry, "name", NULL), "share", NULL),
               *model = tree_stated(entry, "model");
    *workload = (Workload){.name = model && model->text ? model->text
                                                        : arena_format(arena, "workload %d", index + 1)};
    return check_keys(arena, entry, path, error) &&
           (!name || keys_read_value(arena, &(Key){.type = KEY_TEXT}, name, keys_path(arena, path, "name"),
                                     &workload->name, error)) &&
           (!share || keys_read_value(arena, &(Key){.type = KEY_NUMBER, .minimum = 1e-6, .maximum = 1e6},
                                      share, keys_path(arena, path, "share"), &workload->share, error)) &&
           layers_include(arena, &own, error) &&
           layers_merge(arena, common, own, "", &workload->document, error) &&
           (tree_stated(workload->document, "model") ||
            tree_error(error, entry, keys_path(arena, path, "model"),
                       "missing; give this workload one, such as llama-3.1-8b"));
}

bool workloads_read(Arena *arena, const Node *document, Workloads *workloads, Error *error) {
    const Node *list = tree_stated(document, "workloads");
    *workloads = (Workloads){0};
    if (!list) {
        ARRAY_PUSH(arena, workloads, (Workload){.document = document});
        return true;
    }
    if (list->kind != NODE_LIST || list->children.count < 1 || list->children.count > WORKLOADS_LIMIT) {
        return tree_error(error, list, "workloads", "expected a list of 1 to %d jobs", WORKLOADS_LIMIT);
    }
    double shares = 0;
    Strings names = {0};
    for (int i = 0; i < list->children.count; i++) {
        const Node *entry = list->children.items[i];
        Workload workload;
        if (!read_workload(arena, tree_set(arena, document, "workloads", NULL), entry, i, &workload, error)) {
            return false;
        }
        if (i > 0 && (workload.share > 0) != (shares > 0)) {
            return tree_error(error, entry, "workloads", "give every workload a share, or none");
        }
        workload.name = strings_hold(&names, workload.name)
                            ? arena_format(arena, "%s #%d", workload.name, i + 1)
                            : workload.name;
        ARRAY_PUSH(arena, &names, workload.name);
        ARRAY_PUSH(arena, workloads, workload);
        shares += workload.share;
    }
    for (int i = 0; shares > 0 && i < workloads->count; i++) {
        workloads->items[i].share /= shares;
    }
    return true;
}

bool workloads_set(Arena *arena, Workloads *workloads, const char *key, const Node *value, Error *error) {
    workloads->items = arena_copy(arena, workloads->items, (size_t)workloads->count, sizeof(Workload));
    workloads->capacity = workloads->count;
    for (int i = 0; i < workloads->count; i++) {
        if (!scenario_set(arena, &workloads->items[i].document, key, value, error)) {
            return false;
        }
    }
    return true;
}

bool workloads_scenarios(Arena *arena, const Workloads *workloads, Scenarios *scenarios, Error *error) {
    Scenarios *each = ARENA_NEW(arena, Scenarios, workloads->count);
    for (int w = 0; w < workloads->count; w++) {
        const Workload *workload = &workloads->items[w];
        if (!scenario_read(arena, workload->document, &each[w], error)) {
            return false;
        }
        if (workload->name && workload->share == 0 && !work_of(&each[w].items[0].job).stated) {
            return tree_error(error, each[w].items[0].model_node, "workloads",
                              "say how much of %s there is: a share of the machine's time, or a length such "
                              "as training.tokens",
                              workload->name);
        }
    }
    *scenarios = (Scenarios){0};
    for (int cluster = 0; cluster < each[0].count; cluster++) {
        for (int w = 0; w < workloads->count; w++) {
            ARRAY_PUSH(arena, scenarios, each[w].items[cluster]);
        }
    }
    return true;
}
