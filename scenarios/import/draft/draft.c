#include "scenarios/import/draft/draft.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scenarios/reader/layers.h"

void import_put_node(Arena *arena, Import *import, const char *key, const Node *value) {
    const Node *document = import->document ? import->document : tree_new(arena, NODE_MAP);
    const Node *model = tree_get(document, "model");
    if (value && model && model->kind == NODE_SCALAR && import_matches(key, "model.*")) {
        document = tree_set(arena, document, "model", tree_set(arena, NULL, "base", model));
    }
    if (value || tree_find(document, key)) {
        document =
            tree_set(arena, value ? layers_without_rivals(arena, document, key) : document, key, value);
    }
    import->document = document;
}

void import_put(Arena *arena, Import *import, const char *key, const char *value) {
    import_put_node(arena, import, key, tree_scalar(arena, value, false));
}

void import_put_count(Arena *arena, Import *import, const char *key, long long value) {
    import_put(arena, import, key, arena_format(arena, "%lld", value));
}

int import_count(const Import *import, const char *key, int otherwise) {
    const Node *node = import->document ? tree_find(import->document, key) : NULL;
    long value = node && node->kind == NODE_SCALAR ? strtol(node->text, NULL, 10) : 0;
    return value > 0 && value <= INT_MAX ? (int)value : otherwise;
}

void import_add_question(Arena *arena, Import *import, Question question) {
    for (int i = 0; i < import->questions.count; i++) {
        Question *old = &import->questions.items[i];
        if (strcmp(old->key, question.key) == 0) {
            *old = question.stops && !old->stops ? question : *old;
            return;
        }
    }
    ARRAY_PUSH(arena, &import->questions, question);
}

void import_ask(Arena *arena, Import *import, const char *key, const char *example, const char *reason) {
    bool stops = import_matches(key, "model model.* cluster cluster.gpu* cluster.nodes");
    import_add_question(arena, import, (Question){key, example, reason, .stops = stops});
}

static bool matches_one(const char *name, const char *pattern, size_t length) {
    bool open_start = pattern[0] == '*';
    bool open_end = length > 1 && pattern[length - 1] == '*';
    size_t core = length - open_start - open_end;
    for (const char *c = name; *c && (open_start || c == name); c++) {
        if (!core || (strncasecmp(c, pattern + open_start, core) == 0 && (open_end || !c[core]))) {
            return true;
        }
    }
    return false;
}

bool import_matches(const char *name, const char *patterns) {
    for (patterns += strspn(patterns, " \n"); *patterns; patterns += strspn(patterns, " \n")) {
        size_t length = strcspn(patterns, " \n");
        if (matches_one(name, patterns, length)) {
            return true;
        }
        patterns += length;
    }
    return false;
}
