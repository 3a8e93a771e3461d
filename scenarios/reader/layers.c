#include "scenarios/reader/layers.h"

#include <stdlib.h>
#include <string.h>

#include "scenarios/reader/sections/section.h"
#include "sim/base/names.h"

static bool is(const Node *node, NodeKind kind) {
    return node && node->kind == kind;
}

static bool is_whole_gpu(const Node *gpu) {
    return is(gpu, NODE_SCALAR) || tree_get(gpu, "base") ||
           (tree_get(gpu, "flops") && tree_get(gpu, "memory"));
}

bool layers_is_whole_cluster(const Node *cluster) {
    bool sized =
        tree_get(cluster, "gpus") || tree_get(cluster, "nodes") || tree_get(cluster, "gpus_per_node");
    return is(cluster, NODE_SCALAR) || tree_get(cluster, "system") ||
           (sized && is_whole_gpu(tree_get(cluster, "gpu")));
}

static bool is_whole_model(const Node *model) {
    return is(model, NODE_SCALAR) || tree_get(model, "base") || tree_get(model, "type") ||
           (tree_get(model, "layers") && tree_get(model, "hidden") && tree_get(model, "heads"));
}

static bool is_always_whole(const Node *node) {
    return node != NULL;
}

static bool expand_to_base(Arena *arena, const Node *node, const char *path, const Node **mapping,
                           Error *error) {
    (void)path;
    (void)error;
    *mapping = tree_set(arena, NULL, "base", node);
    return true;
}

/* A key whose value is either a name or a mapping. A name replaces a whole description beneath it, except
 * for the calibration in it, but takes on loose keys. */
typedef struct {
    const char *path;
    bool (*expand)(Arena *arena, const Node *node, const char *path, const Node **mapping, Error *error);
    bool (*is_whole)(const Node *node);
    const char *calibration[2];
} Named;

static const Named named_keys[] = {
    {"cluster", cluster_expand, layers_is_whole_cluster, {"gpu.efficiency", "tuning"}},
    {"cluster.gpu", expand_to_base, is_whole_gpu, {"efficiency"}},
    {"model", expand_to_base, is_whole_model, {NULL}},
    {"input.dataset", expand_to_base, is_always_whole, {NULL}},
    {"rl.env", expand_to_base, is_always_whole, {NULL}},
};

static const Named *named_at(const char *path) {
    for (int i = 0; i < COUNT_OF(named_keys); i++) {
        if (strcmp(named_keys[i].path, path) == 0) {
            return &named_keys[i];
        }
    }
    return NULL;
}

/* What is left of `node` under a new name. */
static const Node *survivors(Arena *arena, const Named *named, const Node *node) {
    if (!named->is_whole(node)) {
        return node;
    }
    const Node *kept = NULL;
    for (int i = 0; i < COUNT_OF(named->calibration) && named->calibration[i]; i++) {
        kept = tree_set(arena, kept, named->calibration[i], tree_find(node, named->calibration[i]));
    }
    return kept;
}

static bool expand(Arena *arena, const char *path, const Node **node, Error *error) {
    const Named *named = named_at(path);
    const Node *name = *node;
    return !named || !is(name, NODE_SCALAR) || named->expand(arena, name, path, node, error);
}

/* Keys that say the same thing in different ways: setting one drops the others from the layers beneath. */
static const Node *without_rivals(Arena *arena, const Node *map, const char *path, const char *key) {
    static const struct {
        const char *path;
        const char *keys[5];
    } rivals[] = {
        {"training", {"global_batch", "accumulation"}},
        {"training", {"tokens", "samples", "steps", "epochs"}},
        {"cluster", {"gpus", "nodes"}},
        {"economics", {"gpu_price", "node_price"}},
        {"economics", {"gpu_rent", "node_rent"}},
    };
    for (int i = 0; i < COUNT_OF(rivals); i++) {
        int count = names_count(rivals[i].keys);
        int own = strcmp(path, rivals[i].path) == 0 ? names_find(key, rivals[i].keys, count) : -1;
        for (int j = 0; own >= 0 && j < count; j++) {
            map = j == own ? map : tree_set(arena, map, rivals[i].keys[j], NULL);
        }
    }
    return map;
}

const Node *layers_without_rivals(Arena *arena, const Node *document, const char *key) {
    const char *dot = strrchr(key, '.');
    const char *path = arena_format(arena, "%.*s", dot ? (int)(dot - key) : 0, key);
    const Node *map = dot ? tree_find(document, path) : NULL;
    return map ? tree_set(arena, document, path, without_rivals(arena, map, path, dot + 1)) : document;
}

static const Section *entry_section(const char *key) {
    for (int i = 0; i < scenario_section_count; i++) {
        if (scenario_sections[i]->per_entry && strcmp(scenario_sections[i]->name, key) == 0) {
            return scenario_sections[i];
        }
    }
    return NULL;
}

/* Inside an entry of `clusters`, `training` and the like follow the rules of the top-level sections. */
static const char *inner_path(Arena *arena, const char *path, const char *key) {
    return strcmp(path, "cluster") == 0 && entry_section(key) ? key : keys_path(arena, path, key);
}

/* Prepares `under` for a layer that has `cluster` or `clusters`, where `under` may have the other. */
static bool meet_clusters(Arena *arena, const Node **under, const Node *over, Error *error) {
    const Node *cluster = tree_get(over, "cluster");
    const Node *entries = tree_get(*under, "clusters");
    if (tree_get(over, "clusters")) {
        *under = tree_set(arena, *under, "cluster",
                          survivors(arena, named_at("cluster"), tree_get(*under, "cluster")));
    } else if (layers_is_whole_cluster(cluster)) {
        *under = tree_set(arena, *under, "clusters", NULL);
    } else if (is(cluster, NODE_MAP) && is(entries, NODE_LIST)) {
        Node *list = tree_copy(arena, entries);
        for (int i = 0; i < list->children.count; i++) {
            if (!layers_merge(arena, entries->children.items[i], cluster, "cluster", &list->children.items[i],
                              error)) {
                return false;
            }
        }
        *under = tree_set(arena, *under, "clusters", list);
    }
    return true;
}

bool layers_merge(Arena *arena, const Node *under, const Node *over, const char *path, const Node **merged,
                  Error *error) {
    const Named *named = named_at(path);
    bool new_model = strcmp(path, "model") == 0 && is(under, NODE_SCALAR) && is_whole_model(over);
    if (named && (is(over, NODE_SCALAR) || new_model)) {
        under = survivors(arena, named, under);
    }
    if (is(under, NODE_MAP) && !expand(arena, path, &over, error)) {
        return false;
    }
    if (is(over, NODE_MAP) && !expand(arena, path, &under, error)) {
        return false;
    }
    if (!is(under, NODE_MAP) || !is(over, NODE_MAP)) {
        *merged = over ? over : under;
        return true;
    }
    if (!*path && !meet_clusters(arena, &under, over, error)) {
        return false;
    }
    for (int i = 0; i < over->children.count; i++) {
        under = without_rivals(arena, under, path, over->children.items[i]->key);
    }
    Node *result = tree_copy(arena, tree_merge(arena, under, over));
    for (int i = 0; i < result->children.count; i++) {
        const char *key = result->children.items[i]->key;
        const Node *child = NULL;
        if (!layers_merge(arena, tree_get(under, key), tree_get(over, key), inner_path(arena, path, key),
                          &child, error)) {
            return false;
        }
        Node *keyed = tree_copy(arena, child);
        keyed->key = key;
        result->children.items[i] = keyed;
    }
    *merged = result;
    return true;
}

bool layers_check_size(const Node *node, Error *error) {
    if (is(node, NODE_MAP) && node->children.count > SCENARIO_LIMIT_KEYS) {
        return tree_error(error, node, node->key, "more than the limit of %d keys in one mapping",
                          SCENARIO_LIMIT_KEYS);
    }
    if (is(node, NODE_LIST) && node->key && strcmp(node->key, "clusters") == 0 &&
        node->children.count > SCENARIO_LIMIT_CLUSTERS) {
        return tree_error(error, node, node->key, "more than the limit of %d clusters",
                          SCENARIO_LIMIT_CLUSTERS);
    }
    for (int i = 0; node && i < node->children.count; i++) {
        if (!layers_check_size(node->children.items[i], error)) {
            return false;
        }
    }
    return true;
}

static bool is_auto(const Node *parallel) {
    return !parallel || is(parallel, NODE_NULL) ||
           (is(parallel, NODE_SCALAR) && names_equal(parallel->text, "auto"));
}

static const Node *with_search(Arena *arena, const Node *parallel, const char *search, const Node *place) {
    Node *flag = tree_scalar(arena, search, false);
    flag->file = place->file;
    flag->line = place->line;
    return tree_set(arena, parallel, "search", flag);
}

/* Sets `rest` beneath `*node`, which stands at `path`. A NULL `value` removes the key. */
static bool set_beneath(Arena *arena, const Node **node, const char *path, const char *rest,
                        const Node *value, Error *error) {
    if (!value && !is(*node, NODE_MAP)) {
        return true;
    }
    if (!expand(arena, path, node, error)) {
        return false;
    }
    if (strcmp(path, "parallel") == 0 && is_auto(*node)) {
        *node = with_search(arena, NULL, "true", value);
    }
    if (is(*node, NODE_SCALAR) || is(*node, NODE_LIST)) {
        return tree_error(error, value, keys_path(arena, path, rest),
                          "%s is no mapping, so it has no keys to set", path);
    }
    size_t length = strcspn(rest, ".");
    const char *key = arena_format(arena, "%.*s", (int)length, rest);
    const char *inner = inner_path(arena, path, key);
    const Node *child = tree_get(*node, key);
    if (rest[length]) {
        if (!set_beneath(arena, &child, inner, rest + length + 1, value, error)) {
            return false;
        }
    } else if (!is(value, NODE_SCALAR)) {
        child = value;
    } else if (!layers_merge(arena, child, value, inner, &child, error)) {
        return false;
    }
    *node = tree_set(arena, value ? without_rivals(arena, *node, path, key) : *node, key, child);
    return true;
}

/* Sets the dotted `key`, which starts with `head`, in an entry of `clusters` if it applies there. */
static bool set_in_entry(Arena *arena, const Node *document, const Node **entry, const char *head,
                         const char *key, const Node *value, Error *error) {
    if (strcmp(head, "cluster") == 0) {
        return set_beneath(arena, entry, "cluster", key + strlen("cluster."), value, error);
    }
    const Node *own = entry_section(head) ? tree_get(*entry, head) : NULL;
    if (value && strcmp(head, "parallel") == 0 && is(own, NODE_MAP) && !tree_get(own, "search") &&
        is_auto(tree_get(document, head))) {
        /* The entry must not inherit the search that the top-level `auto` is about to become. */
        *entry = tree_set(arena, *entry, head, with_search(arena, own, "false", own));
    }
    return !own || set_beneath(arena, entry, "cluster", key, value, error);
}

/* `key` is clusters.N or clusters.N.KEY. */
static bool set_by_index(Arena *arena, Node *entries, const char *key, const Node *value, const Node *place,
                         Error *error) {
    const char *number = key + strlen("clusters.");
    size_t digits = strspn(number, "0123456789");
    long index = strtol(number, NULL, 10);
    if (!entries || digits == 0 || number[digits] != '.' || index >= entries->children.count) {
        return tree_error(error, place, key,
                          "expected clusters.N.KEY, where N counts the %d entries of clusters from 0",
                          entries ? entries->children.count : 0);
    }
    return set_beneath(arena, &entries->children.items[index], "cluster", number + digits + 1, value, error);
}

static bool check_dotted(const char *key, const Node *place, Error *error) {
    int depth = 0;
    for (const char *dot = strchr(key, '.'); dot; dot = strchr(dot + 1, '.')) {
        depth++;
    }
    if (!*key || *key == '.' || key[strlen(key) - 1] == '.' || strstr(key, "..") ||
        depth >= TREE_LIMIT_DEPTH) {
        return tree_error(error, place, key, "expected a dotted key, such as cluster.network.speed");
    }
    return true;
}

bool scenario_set(Arena *arena, const Node **document, const char *key, const Node *value, Error *error) {
    const Node *place = value;
    if (is(value, NODE_NULL) && value->blank) {
        return tree_error(error, place, key, "has no value; give one, or null for the default");
    }
    const Node *root = is(*document, NODE_MAP) ? *document : tree_new(arena, NODE_MAP);
    if (!check_dotted(key, place, error) || !layers_check_size(value, error)) {
        return false;
    }
    value = is(value, NODE_NULL) ? NULL : value;
    const char *head = arena_format(arena, "%.*s", (int)strcspn(key, "."), key);
    bool nested = key[strlen(head)] != '\0';
    if (!nested && value && !meet_clusters(arena, &root, tree_set(arena, NULL, key, value), error)) {
        return false;
    }
    const Node *listed = tree_get(root, "clusters");
    Node *entries = is(listed, NODE_LIST) ? tree_copy(arena, listed) : NULL;
    bool by_index = nested && strcmp(head, "clusters") == 0;
    bool of_cluster = strcmp(head, "cluster") == 0;
    if (by_index && !set_by_index(arena, entries, key, value, place, error)) {
        return false;
    }
    for (int i = 0; entries && (nested || !of_cluster) && i < entries->children.count; i++) {
        if (!set_in_entry(arena, root, &entries->children.items[i], head, key, value, error)) {
            return false;
        }
    }
    root = entries ? tree_set(arena, root, "clusters", entries) : root;
    bool done = by_index || (entries && of_cluster && value);
    if (!done && !set_beneath(arena, &root, "", key, value, error)) {
        return false;
    }
    if (!layers_include(arena, &root, error)) {
        return false;
    }
    *document = root;
    return true;
}
