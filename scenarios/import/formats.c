#include "scenarios/import/formats.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/reader/layers.h"

void import_put(Arena *arena, Import *import, const char *key, const char *value) {
    const Node *document = import->document ? import->document : tree_new(arena, NODE_MAP);
    document = layers_without_rivals(arena, document, key);
    import->document = tree_set(arena, document, key, tree_scalar(arena, value, false));
}

void import_put_count(Arena *arena, Import *import, const char *key, long long value) {
    import_put(arena, import, key, arena_format(arena, "%lld", value));
}

void import_put_flag(Arena *arena, Import *import, const char *key, bool value) {
    import_put(arena, import, key, value ? "true" : "false");
}

int import_count(const Import *import, const char *key, int otherwise) {
    const Node *node = import->document ? tree_find(import->document, key) : NULL;
    long value = node && node->kind == NODE_SCALAR ? strtol(node->text, NULL, 10) : 0;
    return value > 0 && value <= INT_MAX ? (int)value : otherwise;
}

void import_ask(Arena *arena, Import *import, const char *key, const char *example, const char *reason) {
    for (int i = 0; i < import->questions.count; i++) {
        if (strcmp(import->questions.items[i].key, key) == 0) {
            return;
        }
    }
    ARRAY_PUSH(arena, &import->questions, (Question){key, example, reason});
}

static bool matches_one(const char *name, const char *pattern, size_t length) {
    bool open_start = pattern[0] == '*';
    bool open_end = pattern[length - 1] == '*';
    size_t core = length - open_start - open_end;
    for (const char *c = name; *c && (open_start || c == name); c++) {
        if (strncmp(c, pattern + open_start, core) == 0 && (open_end || !c[core])) {
            return true;
        }
    }
    return false;
}

bool import_matches(const char *name, const char *patterns) {
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        if (matches_one(name, patterns, length)) {
            return true;
        }
        patterns += length + strspn(patterns + length, " ");
    }
    return false;
}
