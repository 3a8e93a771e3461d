#include "scenarios/reader/grid.h"

#include <string.h>

#include "scenarios/reader/layers.h"
#include "scenarios/reader/schema.h"

bool key_is_within(const char *key, const char *outer) {
    size_t length = strlen(outer);
    return strncmp(key, outer, length) == 0 && (key[length] == '\0' || key[length] == '.');
}

static bool add_axis(Arena *arena, const Axis *axis, Grid *grid, Error *error) {
    ARRAY_PUSH(arena, grid, *axis);
    return grid_check(arena, grid, error);
}

/* Keys may be dotted, or nested as they are in the rest of a scenario. */
static bool read_section(Arena *arena, const KeyList *known, const Node *map, const char *path, Grid *grid,
                         Error *error) {
    for (int i = 0; i < map->children.count; i++) {
        const Node *child = map->children.items[i];
        const char *name = keys_path(arena, path, child->key);
        Axis axis;
        if (child->kind == NODE_NULL && !child->blank) {
            continue;
        }
        if (child->kind == NODE_MAP && child->children.count > 0
                ? !read_section(arena, known, child, name, grid, error)
                : !axis_read(arena, known, name, child, &axis, error) ||
                      !add_axis(arena, &axis, grid, error)) {
            return false;
        }
    }
    return true;
}

static bool read_flag(Arena *arena, const KeyList *known, const char *text, Axis *axis, Error *error) {
    size_t length = strcspn(text, "=");
    const Node *values = NULL;
    if (length == 0 || !text[length] || !text[length + 1]) {
        return error_input(error,
                           "--vary %.200s: expected KEY=A,B,C or KEY=A..B:xN, such as "
                           "--vary cluster.network.speed=100Gb/s,400Gb/s",
                           text);
    }
    return axis_split(arena, "--vary", text + length + 1, &values, error) &&
           axis_read(arena, known, arena_format(arena, "%.*s", (int)length, text), values, axis, error);
}

/* The axis of the section that has just these keys, or NULL. */
static Axis *replaced_by(const Axis *axis, const Grid *grid) {
    for (int a = 0; a < grid->count; a++) {
        Axis *other = &grid->items[a];
        bool same = other->keys.count == axis->keys.count && other->place->file != axis->place->file;
        for (int k = 0; same && k < axis->keys.count; k++) {
            same = strcmp(other->keys.items[k], axis->keys.items[k]) == 0;
        }
        if (same) {
            return other;
        }
    }
    return NULL;
}

bool grid_read(Arena *arena, const Node *section, const Strings *flags, Grid *grid, Error *error) {
    *grid = (Grid){0};
    KeyList known = scenario_keys(arena);
    if (section && section->kind != NODE_MAP) {
        return tree_error(error, section, "sweep",
                          "expected keys with their values, such as {cluster.nodes: [1, 2, 4]}");
    }
    if (section && !read_section(arena, &known, section, NULL, grid, error)) {
        return false;
    }
    for (int i = 0; flags && i < flags->count; i++) {
        Axis axis;
        if (!read_flag(arena, &known, flags->items[i], &axis, error)) {
            return false;
        }
        Axis *replaced = replaced_by(&axis, grid);
        if (replaced) {
            *replaced = axis;
        }
        if (replaced ? !grid_check(arena, grid, error) : !add_axis(arena, &axis, grid, error)) {
            return false;
        }
    }
    return true;
}

static bool check_pair(Arena *arena, const Axis *axis, const char *key, const char *earlier, Error *error) {
    if (strcmp(key, earlier) == 0) {
        return tree_error(error, axis->place, key, "is varied twice; give all its values in one list");
    }
    const Node *document = tree_set(arena, NULL, earlier, tree_new(arena, NODE_MAP));
    if (!tree_find(layers_without_rivals(arena, document, key), earlier)) {
        return tree_error(error, axis->place, key, "would replace %s at every point; vary only one of them",
                          earlier);
    }
    return true;
}

bool grid_check(Arena *arena, const Grid *grid, Error *error) {
    Strings seen = {0};
    double points = 1;
    for (int a = 0; a < grid->count; a++) {
        const Axis *axis = &grid->items[a];
        points *= axis->values.count;
        if (a == SWEEP_LIMIT_AXES) {
            return tree_error(error, axis->place, axis->keys.items[0],
                              "more than the limit of %d varied keys", SWEEP_LIMIT_AXES);
        }
        if (points > SWEEP_LIMIT_POINTS) {
            return tree_error(error, axis->place, axis->keys.items[0],
                              "with its %d values the grid has %.0f points, more than the limit of %d; take "
                              "fewer values or a larger step",
                              axis->values.count, points, SWEEP_LIMIT_POINTS);
        }
        for (int k = 0; k < axis->keys.count; k++) {
            for (int i = 0; i < seen.count; i++) {
                if (!check_pair(arena, axis, axis->keys.items[k], seen.items[i], error)) {
                    return false;
                }
            }
            ARRAY_PUSH(arena, &seen, axis->keys.items[k]);
        }
    }
    return true;
}

int grid_points(const Grid *grid) {
    return grid_stride(grid, -1);
}

int grid_stride(const Grid *grid, int axis) {
    int stride = 1;
    for (int a = axis + 1; a < grid->count; a++) {
        stride *= grid->items[a].values.count;
    }
    return stride;
}

int grid_index(const Grid *grid, int point, int axis) {
    return point / grid_stride(grid, axis) % grid->items[axis].values.count;
}

const AxisValue *grid_value(const Grid *grid, int point, int axis) {
    return &grid->items[axis].values.items[grid_index(grid, point, axis)];
}

static int depth_of(const char *key) {
    int depth = 0;
    for (; *key; key++) {
        depth += *key == '.';
    }
    return depth;
}

/* Outer keys go first, because a new `cluster` would wipe out a `cluster.nodes` set before it. */
bool grid_apply(Arena *arena, const Grid *grid, int point, const Node **document, Error *error) {
    for (int depth = 0, deepest = 0; depth <= deepest; depth++) {
        for (int a = 0; a < grid->count; a++) {
            const Strings *keys = &grid->items[a].keys;
            for (int k = 0; k < keys->count; k++) {
                int own = depth_of(keys->items[k]);
                deepest = own > deepest ? own : deepest;
                if (own == depth && !scenario_set(arena, document, keys->items[k],
                                                  grid_value(grid, point, a)->nodes[k], error)) {
                    return false;
                }
            }
        }
    }
    return true;
}
