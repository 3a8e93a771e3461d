#include "sim/document/tree.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"

static int index_of(const Node *map, const char *key, size_t length) {
    for (int i = 0; map && map->kind == NODE_MAP && i < map->children.count; i++) {
        assert(map->children.items);
        const char *other = map->children.items[i]->key;
        if (strncmp(other, key, length) == 0 && other[length] == '\0') {
            return i;
        }
    }
    return -1;
}

static const Node *child_of(const Node *map, const char *key, size_t length) {
    int index = index_of(map, key, length);
    assert(index < 0 || map->children.items);
    return index < 0 ? NULL : map->children.items[index];
}

const Node *tree_get(const Node *map, const char *key) {
    return child_of(map, key, strlen(key));
}

const Node *tree_find(const Node *root, const char *path) {
    for (;;) {
        size_t length = strcspn(path, ".");
        root = child_of(root, path, length);
        if (!path[length]) {
            return root;
        }
        path += length + 1;
    }
}

const Node *tree_stated(const Node *map, const char *key) {
    const Node *node = tree_get(map, key);
    return node && node->kind != NODE_NULL ? node : NULL;
}

const char *tree_path(Arena *arena, const Node *scalar) {
    const char *file = scalar->file;
    const char *home = strncmp(scalar->text, "~/", 2) == 0 ? getenv("HOME") : NULL;
    if (home) {
        return arena_format(arena, "%s%s", home, scalar->text + 1);
    }
    const char *slash = file ? strrchr(file, '/') : NULL;
    bool from_pipe = slash && strncmp(file, "/dev/", 5) == 0 && strncmp(file, "/dev/shm/", 9) != 0;
    if (!slash || from_pipe || scalar->text[0] == '/') {
        return strcmp(scalar->text, "-") == 0 ? "./-" : scalar->text;
    }
    return arena_format(arena, "%.*s/%s", (int)(slash - file), file, scalar->text);
}

Node *tree_new(Arena *arena, NodeKind kind) {
    Node *node = ARENA_NEW(arena, Node, 1);
    node->kind = kind;
    return node;
}

Node *tree_copy(Arena *arena, const Node *node) {
    Node *copy = arena_copy(arena, node, 1, sizeof *node);
    int count = node->children.count;
    copy->children.items =
        count ? arena_copy(arena, node->children.items, (size_t)count, sizeof(Node *)) : NULL;
    copy->children.capacity = count;
    return copy;
}

Node *tree_scalar(Arena *arena, const char *text, bool quoted) {
    Node *node = tree_new(arena, NODE_SCALAR);
    node->text = arena_copy(arena, text, strlen(text) + 1, 1);
    node->quoted = quoted;
    return node;
}

static const Node *with_key(Arena *arena, const Node *node, const char *key) {
    Node *copy = arena_copy(arena, node, 1, sizeof *node);
    copy->key = key ? arena_copy(arena, key, strlen(key) + 1, 1) : NULL;
    return copy;
}

void tree_add(Arena *arena, Node *parent, const char *key, const Node *child) {
    assert(parent->children.items || parent->children.count >= parent->children.capacity);
    if (child) {
        ARRAY_PUSH(arena, &parent->children, with_key(arena, child, key));
    }
}

/* Replaces, adds or (`value` is NULL) removes one child of a map that is being built. */
static void put(Arena *arena, Node *map, const char *key, const Node *value) {
    int index = index_of(map, key, strlen(key));
    assert(index < 0 || map->children.items);
    if (index < 0) {
        tree_add(arena, map, key, value);
    } else if (value) {
        map->children.items[index] = with_key(arena, value, key);
    } else {
        const Node **slot = map->children.items + index;
        memmove(slot, slot + 1, (size_t)(--map->children.count - index) * sizeof *slot);
    }
}

const Node *tree_set(Arena *arena, const Node *root, const char *path, const Node *value) {
    if (!value && !tree_find(root, path)) {
        return root;
    }
    bool is_map = root && root->kind == NODE_MAP;
    Node *map = is_map ? tree_copy(arena, root) : tree_new(arena, NODE_MAP);
    if (!is_map && value) {
        map->file = value->file;
        map->line = value->line;
    }
    size_t length = strcspn(path, ".");
    const char *key = arena_format(arena, "%.*s", (int)length, path);
    put(arena, map, key,
        path[length] ? tree_set(arena, tree_get(map, key), path + length + 1, value) : value);
    return map;
}

const Node *tree_merge(Arena *arena, const Node *under, const Node *over) {
    if (!under || !over || under->kind != NODE_MAP || over->kind != NODE_MAP) {
        return over ? over : under;
    }
    Node *merged = tree_copy(arena, under);
    merged->key = over->key ? over->key : under->key;
    if (over->file) {
        merged->file = over->file;
        merged->line = over->line;
    }
    for (int i = 0; i < over->children.count; i++) {
        const Node *child = over->children.items[i];
        put(arena, merged, child->key, tree_merge(arena, tree_get(under, child->key), child));
    }
    return merged;
}

void tree_error_set(Error *error, ErrorKind kind, const Node *node, const char *key, const char *format,
                    ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *file = node ? node->file : NULL;
    char line[16] = "";
    if (file && node->line > 0) {
        snprintf(line, sizeof line, ":%d", node->line);
    }
    bool has_key = key && *key;
    error_set(error, kind, "%.400s%s%s%.120s%s%s", file ? file : "", line, file ? ": " : "",
              has_key ? key : "", has_key ? ": " : "", message);
    snprintf(error->key, sizeof error->key, "%s", has_key ? key : "");
    text_make_printable(error->key);
    error->line = file ? node->line : 0;
    error->place_bytes = file ? snprintf(NULL, 0, "%.400s%s: ", file, line) : 0;
    /* A quoted value must not pass for a second message. */
    for (char *c = strchr(error->message, '\n'); c; c = strchr(c, '\n')) {
        *c = ' ';
    }
}
