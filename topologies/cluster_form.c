/* Short forms of a cluster: 8xa100, 4x h100, dgx-h100, 2xdgx-h100. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"
#include "topologies/cluster_parts.h"

/* What follows "8x", "8 × " or "8*"; NULL when the text does not start so. */
static const char *after_count(const char *text) {
    static const char *const signs[] = {"x", "X", "×", "*"};
    size_t digits = strspn(text, "0123456789");
    const char *sign = text + digits + strspn(text + digits, " ");
    for (int i = 0; digits > 0 && i < COUNT_OF(signs); i++) {
        if (strncmp(sign, signs[i], strlen(signs[i])) == 0) {
            const char *name = sign + strlen(signs[i]);
            return name + strspn(name, " ");
        }
    }
    return NULL;
}

/* Errors about the mapping then point at the short form. */
static Node *placed(Node *node, const Node *place) {
    node->file = place->file;
    node->line = place->line;
    return node;
}

static void add_count(Arena *arena, Node *mapping, const char *key, int count) {
    tree_add(arena, mapping, key,
             placed(tree_scalar(arena, arena_format(arena, "%d", count), false), mapping));
}

bool cluster_count_nodes(const Node *node, const char *path, const Device *device, int gpus,
                         int gpus_per_node, int *nodes, Error *error) {
    *nodes = gpus / gpus_per_node;
    if (gpus % gpus_per_node == 0) {
        return true;
    }
    int part = gpus_per_node;
    while (gpus % part != 0) {
        part--;
    }
    int fewer = *nodes * gpus_per_node;
    if (2 * part < gpus_per_node) {
        return tree_error(error, node, path, "%d× %s do not fill nodes of %d; use %d or %d", gpus,
                          device->label, gpus_per_node, fewer, fewer + gpus_per_node);
    }
    return tree_error(error, node, path,
                      "%d× %s do not fill nodes of %d; use %d or %d, or nodes that are not full: "
                      "{gpu: %s, nodes: %d, gpus_per_node: %d}",
                      gpus, device->label, gpus_per_node, fewer, fewer + gpus_per_node, device->name,
                      gpus / part, part);
}

static bool add_gpus(Arena *arena, const char *path, const char *name, int gpus, Node *mapping,
                     Error *error) {
    Device device;
    int gpus_per_node = 0;
    int nodes = 0;
    if (!device_load(arena, name, &device, error) ||
        !board_usual_gpus(arena, &device, NULL, gpus, &gpus_per_node, error) ||
        !cluster_count_nodes(mapping, path, &device, gpus, gpus_per_node, &nodes, error)) {
        return false;
    }
    tree_add(arena, mapping, "gpu", placed(tree_scalar(arena, name, true), mapping));
    add_count(arena, mapping, "nodes", nodes);
    add_count(arena, mapping, "gpus_per_node", gpus_per_node);
    return true;
}

/* The system's GPU is spelt out, so that keys such as gpu.power_limit have a name to change. */
static bool add_system(Arena *arena, const char *name, int nodes, Node *mapping, Error *error) {
    System system;
    if (!system_load(arena, name, &system, error)) {
        return false;
    }
    tree_add(arena, mapping, "system", placed(tree_scalar(arena, name, true), mapping));
    tree_add(arena, mapping, "gpu", placed(tree_scalar(arena, system.gpu, true), mapping));
    add_count(arena, mapping, "nodes", nodes);
    return true;
}

bool cluster_expand(Arena *arena, const Node *node, const char *path, const Node **mapping, Error *error) {
    if (node && node->kind == NODE_MAP) {
        *mapping = node;
        return true;
    }
    if (!node || node->kind != NODE_SCALAR) {
        return tree_error(error, node, path,
                          "expected GPUs (8xa100), a system (dgx-h100) or a mapping; several clusters go "
                          "under 'clusters'");
    }
    const char *counted = after_count(node->text);
    const char *typed = counted ? counted : node->text;
    long count = counted ? strtol(node->text, NULL, 10) : 1;
    if (count < 1 || count > CLUSTER_LIMIT_GPUS) {
        return tree_error(error, node, path, "the count in '%s' must be from 1 to %d", node->text,
                          CLUSTER_LIMIT_GPUS);
    }
    Node *expanded = placed(tree_new(arena, NODE_MAP), node);
    *mapping = expanded;
    const char *name = entries_resolve(arena, ENTRIES_DEVICES, typed);
    if (name) {
        return add_gpus(arena, path, name, (int)count, expanded, error);
    }
    name = entries_resolve(arena, ENTRIES_SYSTEMS, typed);
    if (name) {
        return add_system(arena, name, (int)count, expanded, error);
    }
    Strings names = {0};
    entries_names(arena, ENTRIES_DEVICES, true, &names);
    entries_names(arena, ENTRIES_SYSTEMS, true, &names);
    return tree_unknown(
        error, node, path,
        "unknown GPU or system '%s'; %s (write 8xa100 or dgx-h100; 'rigsim list' shows them all)", typed,
        names_suggest(arena, typed, names.items, names.count));
}
