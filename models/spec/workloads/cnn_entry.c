#include "models/spec/workloads/cnn_entry.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"

#define LIMIT_CHANNELS (1 << 24)
#define LIMIT_SIDE (1 << 14)

const char *const cnn_activation_names[] = {"relu",  "leaky-relu", "elu",  "tanh",      "sigmoid",
                                            "relu6", "silu",       "gelu", "hardswish", NULL};
static const char *const pools[] = {"max", "average", NULL};
static const char *const norms[] = {"batch", "layer", "group", NULL};

#define SIZE(name, type, field, least, most)                                                                 \
    { KEY(name, type, CnnEntry, field), .minimum = (least), .maximum = (most) }

/* The first rows are in the order of CnnEntryKind. */
static const Key rows[] = {
    {KEY("block", KEY_TEXT, CnnEntry, name)},
    SIZE("conv", KEY_INT, outputs, 1, LIMIT_CHANNELS),
    SIZE("linear", KEY_INT, outputs, 1, LIMIT_CHANNELS),
    {KEY("pool", KEY_CHOICE, CnnEntry, pool), .choices = pools},
    {KEY("residual", KEY_TREE, CnnEntry, branches)},
    {KEY("gate", KEY_TREE, CnnEntry, branches)},
    {KEY("concat", KEY_TREE, CnnEntry, branches)},
    SIZE("upsample", KEY_INT, upsample, 1, 64),
    SIZE("dropout", KEY_NUMBER, dropout, 0, 1),
    {KEY("scale", KEY_BOOL, CnnEntry, scale)},
    {KEY("norm", KEY_CHOICE, CnnEntry, norm), .choices = norms},
    {KEY("activation", KEY_CHOICE, CnnEntry, activation), .choices = cnn_activation_names},
    SIZE("kernel", KEY_INTS, kernel, 1, LIMIT_SIDE),
    SIZE("padding", KEY_INTS, padding, 0, LIMIT_SIDE),
    SIZE("stride", KEY_INT, stride, 1, LIMIT_SIDE),
    SIZE("dilation", KEY_INT, dilation, 1, LIMIT_SIDE),
    SIZE("groups", KEY_INT, groups, 1, LIMIT_CHANNELS),
    SIZE("size", KEY_INT, size, 1, LIMIT_SIDE),
    SIZE("repeat", KEY_INT, repeat, 1, 4096),
    {KEY("bias", KEY_BOOL, CnnEntry, bias)},
    {KEY("shortcut", KEY_TREE, CnnEntry, shortcut)},
};
static const KeyTable entry_keys = KEY_TABLE(CnnEntry, rows);
static const Key argument_key = {"argument", KEY_INT, .maximum = LIMIT_CHANNELS};

/* What each kind takes beside its own key and the three that all take. A block takes any other key as an
 * argument. */
static const char *const common_keys[] = {"norm", "activation", "repeat"};
static const char *const further_keys[ENTRY_ACTIVATION + 1][7] = {
    [ENTRY_BLOCK] = {"stride"},
    [ENTRY_CONV] = {"kernel", "stride", "padding", "dilation", "groups", "bias"},
    [ENTRY_LINEAR] = {"bias"},
    [ENTRY_POOL] = {"kernel", "stride", "padding", "size"},
    [ENTRY_RESIDUAL] = {"shortcut"},
};

typedef struct {
    Arena *arena;
    CnnSizes *sizes;
    Error *error;
} Reader;

static bool is_among(const char *name, const Strings *names) {
    for (int i = 0; i < names->count; i++) {
        if (strcmp(name, names->items[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool look_up(const Reader *reader, const char *name, const Node *node, const char *path,
                    double *value) {
    Strings known = {0};
    for (int i = 0; i < reader->sizes->count; i++) {
        CnnSize *size = &reader->sizes->items[i];
        if (strcmp(size->name, name) == 0) {
            size->used = true;
            *value = size->value;
            return true;
        }
        ARRAY_PUSH(reader->arena, &known, size->name);
    }
    return tree_error(reader->error, node, path,
                      "'%.60s' is no number, and no argument that this block was given; %s", name,
                      names_suggest(reader->arena, name, known.items, known.count));
}

/* Numbers and names joined by * and /, worked out from the left and rounded down. */
static bool evaluate(const Reader *reader, const Node *node, const char *path, double *result) {
    *result = 1;
    char operation = '*';
    for (const char *next = node->text;; operation = *next++) {
        next += strspn(next, " ");
        size_t length = strcspn(next, "*/ ");
        const char *word = arena_format(reader->arena, "%.*s", (int)length, next);
        next += length + strspn(next + length, " ");
        char *end = NULL;
        double factor = strtod(word, &end);
        bool is_name = isalpha((unsigned char)word[0]);
        if (!length || (!is_name && *end) || (*next && *next != '*' && *next != '/')) {
            return tree_error(reader->error, node, path,
                              "expected a whole number, or a product such as 4 * width, not '%.60s'",
                              node->text);
        }
        if (is_name && !look_up(reader, word, node, path, &factor)) {
            return false;
        }
        *result = operation == '*' ? *result * factor : *result / factor;
        if (!*next) {
            *result = floor(*result + 1e-9);
            return isfinite(*result) ||
                   tree_error(reader->error, node, path, "'%.60s' has no finite value", node->text);
        }
    }
}

/* `node` with each product in it replaced by its value. */
static bool substitute(const Reader *reader, const Node *node, const char *path, const Node **result) {
    Node *copy = tree_copy(reader->arena, node);
    *result = copy;
    if (node->kind == NODE_SCALAR && strspn(node->text, "0123456789.-") < strlen(node->text)) {
        double value = 0;
        if (!evaluate(reader, node, path, &value)) {
            return false;
        }
        copy->text = arena_format(reader->arena, "%.0f", value);
    }
    for (int i = 0; i < node->children.count; i++) {
        if (!substitute(reader, node->children.items[i], path, &copy->children.items[i])) {
            return false;
        }
    }
    return true;
}

static bool read_kind(Arena *arena, const Node *node, const char *path, CnnEntry *entry, Error *error) {
    if (node->kind != NODE_MAP || node->children.count == 0) {
        return tree_error(error, node, path,
                          "expected a layer, such as {conv: 64, kernel: 3} or {activation: relu}");
    }
    const char *names[ENTRY_ACTIVATION + 1];
    for (int kind = 0; kind < COUNT_OF(names); kind++) {
        names[kind] = rows[kind].name;
    }
    /* A misspelt first key must not pass for the norm or activation that follows it. */
    const Node *first = node->children.items[0];
    int kinds = keys_find(&entry_keys, first->key, NULL) ? COUNT_OF(names) : ENTRY_NORM;
    for (int kind = 0; kind < kinds; kind++) {
        const Node *value = tree_get(node, names[kind]);
        if (value) {
            entry->kind = (CnnEntryKind)kind;
            entry->name = names[kind];
            return value->kind != NODE_NULL ||
                   tree_error(error, value, keys_path(arena, path, names[kind]), "has no value");
        }
    }
    return tree_unknown(error, first, path, "unknown kind of layer '%.60s'; %s", first->key,
                        names_suggest(arena, first->key, names, COUNT_OF(names)));
}

static Strings keys_of(Arena *arena, CnnEntryKind kind) {
    Strings names = {0};
    ARRAY_PUSH(arena, &names, rows[kind].name);
    for (const char *const *name = further_keys[kind]; *name; name++) {
        ARRAY_PUSH(arena, &names, *name);
    }
    for (int i = 0; i < COUNT_OF(common_keys); i++) {
        if (!is_among(common_keys[i], &names)) {
            ARRAY_PUSH(arena, &names, common_keys[i]);
        }
    }
    return names;
}

static bool read_argument(const Reader *reader, const Node *node, const char *path, CnnEntry *entry) {
    CnnSize argument = {.name = node->key};
    if (!substitute(reader, node, path, &node) ||
        !keys_read_value(reader->arena, &argument_key, node, path, &argument.value, reader->error)) {
        return false;
    }
    ARRAY_PUSH(reader->arena, &entry->arguments, argument);
    return true;
}

bool cnn_entry_read(Arena *arena, const Node *node, const char *path, CnnSizes *sizes, CnnEntry *entry,
                    Error *error) {
    *entry = (CnnEntry){.stride = 1, .dilation = 1, .groups = 1, .size = 1, .repeat = 1};
    if (!read_kind(arena, node, path, entry, error)) {
        return false;
    }
    Reader reader = {arena, sizes, error};
    Strings allowed = keys_of(arena, entry->kind);
    Node *known = tree_copy(arena, node);
    known->children.count = 0;
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        const char *child_path = keys_path(arena, path, child->key);
        if (is_among(child->key, &allowed)) {
            KeyType type = keys_find(&entry_keys, child->key, NULL)->type;
            if ((type == KEY_INT || type == KEY_INTS) && !substitute(&reader, child, child_path, &child)) {
                return false;
            }
            tree_add(arena, known, child->key, child);
        } else if (entry->kind != ENTRY_BLOCK) {
            return tree_error(error, child, child_path, "a '%s' layer has no such key; %s", entry->name,
                              names_suggest(arena, child->key, allowed.items, allowed.count));
        } else if (!read_argument(&reader, child, child_path, entry)) {
            return false;
        }
    }
    if (!keys_read(arena, &entry_keys, known, path, entry, error)) {
        return false;
    }
    return (entry->kernel.count <= 2 && entry->padding.count <= 2) ||
           key_error(error, &entry->origin, entry->kernel.count > 2 ? "kernel" : "padding",
                     "expected one number or [height, width]");
}
