#include "scenarios/reader/scenario.h"

#include <string.h>

#include "models/jobs/kinds.h"
#include "scenarios/reader/grid.h"
#include "scenarios/reader/imported/questions.h"
#include "scenarios/reader/layers.h"
#include "scenarios/reader/sections/batch.h"
#include "scenarios/reader/sections/section.h"
#include "sim/base/names.h"

static bool read_name(Arena *arena, const Node *node, const char *path, const char **name, Error *error) {
    bool is_empty = !node || (node->text && !node->text[0]);
    return is_empty || keys_read_value(arena, &(Key){.type = KEY_TEXT}, node, path, name, error);
}

/* The section that has a key of this name, or NULL. */
static const char *home_of(const char *key) {
    for (int i = 0; i < scenario_section_count; i++) {
        if (keys_find(scenario_sections[i]->keys, key, NULL)) {
            return scenario_sections[i]->name;
        }
    }
    return NULL;
}

/* A key that is there for an editor, or to hold anchors. One that may misspell a section is neither. */
static bool is_aside(const Node *node, const Strings *sections) {
    return strcmp(node->key, "$schema") == 0 || strncmp(node->key, "x-", 2) == 0 ||
           (node->aliased && !home_of(node->key) &&
            names_nearest(node->key, sections->items, sections->count) < 0);
}

static bool check_top_level(Arena *arena, const Node *document, Error *error) {
    static const char *const fixed[] = {"name",     "include", "model",     "cluster",
                                        "clusters", "sweep",   "workloads", "imported"};
    Strings names = {0};
    for (int i = 0; i < COUNT_OF(fixed) + scenario_section_count; i++) {
        ARRAY_PUSH(arena, &names,
                   i < COUNT_OF(fixed) ? fixed[i] : scenario_sections[i - COUNT_OF(fixed)]->name);
    }
    for (int i = 0; i < document->children.count; i++) {
        const Node *child = document->children.items[i];
        bool known = is_aside(child, &names);
        for (int j = 0; j < names.count; j++) {
            known = known || strcmp(child->key, names.items[j]) == 0;
        }
        if (!known && home_of(child->key)) {
            return tree_unknown(error, child, child->key,
                                "unknown key here; did you mean %s.%s? Indent it under '%s:'",
                                home_of(child->key), child->key, home_of(child->key));
        }
        if (!known) {
            keys_unknown_error(arena, child, NULL, names.items, names.count, error);
            return false;
        }
    }
    return true;
}

/* Reads the sections of `document`, each under the keys that `entry` (NULL for none) has of its own. */
static bool read_sections(Arena *arena, const Node *document, const Node *entry, Scenario *scenario,
                          Error *error) {
    for (int i = 0; i < scenario_section_count; i++) {
        const Section *section = scenario_sections[i];
        const Node *node = tree_stated(document, section->name);
        const Node *own = section->per_entry ? tree_stated(entry, section->name) : NULL;
        void *spec = (char *)scenario + section->offset;
        if (own && !layers_merge(arena, node, own, section->name, &node, error)) {
            return false;
        }
        if (section->read ? !section->read(arena, node, scenario, error)
                          : !keys_read(arena, section->keys, node, section->name, spec, error)) {
            return false;
        }
    }
    return true;
}

/* `index` is the cluster's place in `clusters`, or -1 for `cluster`. */
static bool read_entry(Arena *arena, const Node *document, const Node *entry, int index, Scenario *scenario,
                       Error *error) {
    const char *path = index < 0 ? "cluster" : arena_format(arena, "clusters[%d]", index);
    const Node *hardware = tree_set(arena, entry, "name", NULL);
    for (int i = 0; index >= 0 && i < scenario_section_count; i++) {
        if (scenario_sections[i]->per_entry) {
            hardware = tree_set(arena, hardware, scenario_sections[i]->name, NULL);
        }
    }
    if (!cluster_read(arena, hardware, path, &scenario->job.cluster, &scenario->assumptions, &scenario->notes,
                      error)) {
        return false;
    }
    scenario->cluster_name = scenario->job.cluster.label;
    scenario->job.kind = job_kind_asked(document, index < 0 ? NULL : entry);
    return read_name(arena, tree_stated(entry, "name"), keys_path(arena, path, "name"),
                     &scenario->cluster_name, error) &&
           read_sections(arena, document, index < 0 ? NULL : entry, scenario, error);
}

static bool check_clusters(const Node *document, Error *error) {
    const Node *cluster = tree_stated(document, "cluster");
    const Node *clusters = tree_stated(document, "clusters");
    if (document->children.count == 0 && document->file) {
        return tree_error(
            error, &(Node){.file = document->file}, NULL,
            "it is empty; a scenario needs two lines, such as 'model: llama-3.1-8b' and 'cluster: 8xa100'");
    }
    if (!cluster && !clusters) {
        return tree_error(error, &(Node){.file = document->file}, "cluster",
                          "missing; add one such as 'cluster: 8xa100'");
    }
    if (clusters && (clusters->kind != NODE_LIST || clusters->children.count == 0)) {
        return tree_error(error, clusters, "clusters",
                          "expected a list of clusters, such as [8xa100, 4xh100]");
    }
    if (cluster && cluster->kind == NODE_LIST) {
        return tree_error(error, cluster, "cluster", "expected one cluster; a list goes under 'clusters'");
    }
    if (clusters && layers_is_whole_cluster(cluster)) {
        return tree_error(error, cluster, "cluster", "'clusters' replaces it; keep one of them");
    }
    return true;
}

/* `rigsim sweep` takes the section out first, so a document that still has it is being run as one point. */
static bool note_sweep(Arena *arena, const Node *document, Notes *notes, Error *error) {
    const Node *section = tree_stated(document, "sweep");
    Grid grid = {0};
    if (section && !grid_read(arena, section, NULL, &grid, error)) {
        return false;
    }
    if (grid.count > 0) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "sweep", SWEEP_SECTION_NOTE);
    }
    return true;
}

static bool read_all(Arena *arena, const Node *document, bool needs_model, Scenarios *scenarios,
                     Error *error) {
    *scenarios = (Scenarios){0};
    document = document ? document : tree_new(arena, NODE_MAP);
    Notes model_notes = {0};
    if (!layers_include(arena, &document, error) || !refuse_unmodelled(arena, document, error) ||
        !check_top_level(arena, document, error) ||
        (needs_model && !imported_read(arena, document, &model_notes, error)) ||
        !check_clusters(document, error)) {
        return false;
    }
    if (needs_model && tree_stated(document, "workloads")) {
        return tree_error(error, tree_get(document, "workloads"), "workloads",
                          "a mix of jobs is for 'rigsim compare'; other commands take one job");
    }
    const Node *model = tree_stated(document, "model");
    if (needs_model && !model) {
        return tree_error(error, &(Node){.file = document->file}, "model",
                          "missing; add one such as 'model: llama-3.1-8b'");
    }
    Scenario *common = ARENA_NEW(arena, Scenario, 1);

    common->model_node = model;

    if (!read_name(arena, tree_stated(document, "name"), "name", &common->name, error) ||
        (model && !job_kind_asked(document, NULL)->reads_model &&
         !model_read(arena, model, &common->job.model, &model_notes, error))) {
        return false;
    }
    if (!note_sweep(arena, document, &model_notes, error)) {
        return false;
    }
    const Node *clusters = tree_stated(document, "clusters");
    for (int i = 0; i < (clusters ? clusters->children.count : 1); i++) {
        const Node *entry = tree_stated(document, "cluster");
        ARRAY_PUSH(arena, scenarios, *common);
        Scenario *scenario = &scenarios->items[i];
        for (int j = 0; needs_model && j < model_notes.count; j++) {
            ARRAY_PUSH(arena, &scenario->notes, model_notes.items[j]);
        }
        if ((clusters &&
             !layers_merge(arena, entry, clusters->children.items[i], "cluster", &entry, error)) ||
            !read_entry(arena, document, entry, clusters ? i : -1, scenario, error)) {
            return false;
        }
        for (int j = 0; j < scenario_section_count; j++) {
            const Section *section = scenario_sections[j];
            if (section->resolve && (needs_model || section->hardware) &&
                !section->resolve(arena, scenario, error)) {
                return false;
            }
        }
    }
    return !needs_model || resolve_global_batch(arena, scenarios, error);
}

bool scenario_read(Arena *arena, const Node *document, Scenarios *scenarios, Error *error) {
    return read_all(arena, document, true, scenarios, error);
}

bool scenario_read_hardware(Arena *arena, const Node *document, Scenarios *scenarios, Error *error) {
    return read_all(arena, document, false, scenarios, error);
}

const Node *scenario_write(Arena *arena, const Scenario *scenario) {
    const Job *job = &scenario->job;
    bool has_model = job->model.name != NULL;
    Node *root = tree_new(arena, NODE_MAP);
    if (scenario->name) {
        tree_add(arena, root, "name", tree_scalar(arena, scenario->name, true));
    }
    const Node *cluster = cluster_write(arena, &job->cluster);
    if (scenario->cluster_name && strcmp(scenario->cluster_name, job->cluster.label) != 0) {
        cluster = tree_merge(
            arena, tree_set(arena, NULL, "name", tree_scalar(arena, scenario->cluster_name, true)), cluster);
    }
    tree_add(arena, root, "cluster", cluster);
    if (has_model) {
        tree_add(arena, root, "model", model_write(arena, &job->model));
    }
    for (int i = 0; i < scenario_section_count; i++) {
        const Section *section = scenario_sections[i];
        if (!has_model && !section->hardware) {
            continue;
        }
        const Node *node = section->write
                               ? section->write(arena, scenario)
                               : keys_write(arena, section->keys, (const char *)scenario + section->offset);
        node = has_model ? kind_accepted(arena, job->kind, section->name, node) : node;
        if (node && (node->kind != NODE_MAP || node->children.count > 0)) {
            tree_add(arena, root, section->name, node);
        }
    }
    return root;
}
