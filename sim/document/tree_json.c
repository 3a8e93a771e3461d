#include "sim/document/tree_json.h"

#include <stdlib.h>

size_t quoted_length(const char *quote) {
    size_t i = 1;
    while (quote[i] && quote[i] != '"') {
        i += quote[i] == '\\' && quote[i + 1] ? 2 : 1;
    }
    return quote[i] ? i + 1 : i;
}

/* Jansson keeps no positions, but it keeps keys in order, so a cursor follows them through the text. */
typedef struct {
    json_t *json;
    const char *cursor;
    Node place;
    int values;
    const Node **root;
} JsonWalk;

static void pass_key(JsonWalk *walk) {
    while (*walk->cursor && *walk->cursor != ':') {
        walk->place.line += walk->place.line && *walk->cursor == '\n';
        walk->cursor += *walk->cursor == '"' ? quoted_length(walk->cursor) : 1;
    }
    walk->cursor += *walk->cursor == ':';
}

static Node *leaf(Arena *arena, const json_t *value) {
    if (json_is_string(value)) {
        return tree_scalar(arena, arena_format(arena, "%s", json_string_value(value)), true);
    }
    if (json_is_number(value)) {
        double number = json_number_value(value);
        const char *text = arena_format(arena, "%.15g", number);
        return tree_scalar(arena, strtod(text, NULL) == number ? text : arena_format(arena, "%.17g", number),
                           false);
    }
    if (json_is_boolean(value)) {
        return tree_scalar(arena, json_is_true(value) ? "true" : "false", false);
    }
    return tree_new(arena, json_is_object(value) ? NODE_MAP : json_is_array(value) ? NODE_LIST : NODE_NULL);
}

static bool convert(Arena *arena, JsonWalk *walk, json_t *value, int depth, const Node **converted,
                    Error *error) {
    if (depth > TREE_LIMIT_DEPTH) {
        return tree_error(error, &walk->place, NULL, "nested more than %d deep", TREE_LIMIT_DEPTH);
    }
    if (++walk->values > TREE_LIMIT_VALUES) {
        return tree_error(error, &walk->place, NULL, "more than the limit of %d values", TREE_LIMIT_VALUES);
    }
    Node *node = leaf(arena, value);
    node->file = walk->place.file;
    node->line = walk->place.line;
    void *member = json_object_iter(value);
    for (size_t i = 0; member || i < json_array_size(value); i++) {
        const char *key = member ? arena_format(arena, "%s", json_object_iter_key(member)) : NULL;
        if (member) {
            pass_key(walk);
        }
        json_t *item = member ? json_object_iter_value(member) : json_array_get(value, i);
        const Node *child = NULL;
        if (!convert(arena, walk, item, depth + 1, &child, error)) {
            return false;
        }
        tree_add(arena, node, key, child);
        member = json_object_iter_next(value, member);
    }
    *converted = node;
    return true;
}

static bool convert_root(Arena *arena, void *context, Error *error) {
    JsonWalk *walk = context;
    return convert(arena, walk, walk->json, 0, walk->root, error);
}

bool tree_parse_json(Arena *arena, const Node *start, const char *text, const Node **root, Error *error) {
    json_error_t fault;
    JsonWalk walk = {json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault), text, *start,
                     0, root};
    if (!walk.json) {
        walk.place.line = start->line && fault.line > 0 ? fault.line : start->line;
        return tree_error(error, &walk.place, NULL, "not valid JSON: %s", fault.text);
    }
    bool converted = arena_guard(arena, convert_root, &walk, error);
    json_decref(walk.json);
    return converted;
}
