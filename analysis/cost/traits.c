#include "analysis/cost/traits.h"

#include <string.h>

#include "sim/base/names.h"
#include "sim/base/text.h"

#define DEVICE_KEY "cluster.gpu"

const char *device_trait_name(Arena *arena, const Device *device) {
    return arena_format(arena, DEVICE_KEY " %s", device->name);
}

/* Wiring that the job never uses cannot add to its error. */
static bool is_unused(const Job *job, const char *key) {
    return (strcmp(key, "cluster.interconnect") == 0 && job->cluster.gpus_per_node == 1) ||
           (strcmp(key, "cluster.network.type") == 0 && job_nodes(job) == 1);
}

static const char *value_text(Arena *arena, const Node *value) {
    Strings parts = {0};
    for (int i = 0; i < value->children.count; i++) {
        strings_add(arena, &parts, "%s",
                    value->children.items[i]->text ? value->children.items[i]->text : "");
    }
    return value->text ? value->text : text_joined(arena, parts);
}

/* `test` is what follows the key in a pattern. NULL when the job has no such part. */
static const char *part_name(Arena *arena, const Job *job, const Node *written, const char *key,
                             const char *test) {
    static const char *const off[] = {"0", "1", "false", "none"};
    if (strcmp(key, DEVICE_KEY) == 0) {
        return device_trait_name(arena, &job->cluster.gpu);
    }
    const Node *value = tree_find(written, key);
    if (!value || is_unused(job, key)) {
        return NULL;
    }
    const char *text = value_text(arena, value);
    if (*test == '?') {
        return names_find(text, off, COUNT_OF(off)) >= 0 ? NULL : key;
    }
    return *test == '=' && strcmp(test + 1, text) != 0 ? NULL : arena_format(arena, "%s %s", key, text);
}

static const char *joined(Arena *arena, const char *start, const char *part) {
    return start ? arena_format(arena, "%s with %s", start, part) : part;
}

static bool trait_of(Arena *arena, const char *pattern, const Node *alike, const Job *job,
                     const Node *written, Trait *trait) {
    for (const char *at = pattern; *at; at += strspn(at, " ")) {
        int key_length = (int)strcspn(at, "?= "), length = (int)strcspn(at, " ");
        const char *key = arena_format(arena, "%.*s", key_length, at);
        const char *part = part_name(arena, job, written, key,
                                     arena_format(arena, "%.*s", length - key_length, at + key_length));
        if (!part) {
            return false;
        }
        const Node *same = tree_get(alike, part);
        trait->name = joined(arena, trait->name, same ? same->text : part);
        trait->said = joined(arena, trait->said, part);
        ARRAY_PUSH(arena, &trait->keys, key);
        at += length;
    }
    return trait->name;
}

Traits traits_of(Arena *arena, const Node *rules, const char *list, const Job *job, const Node *written) {
    const Node *patterns = tree_get(rules, list);
    Traits traits = {0};
    for (int i = 0; patterns && i < patterns->children.count; i++) {
        Trait trait = {0};
        if (trait_of(arena, patterns->children.items[i]->text, tree_get(rules, "alike"), job, written,
                     &trait)) {
            ARRAY_PUSH(arena, &traits, trait);
        }
    }
    return traits;
}

bool trait_includes(const Trait *trait, const Trait *part) {
    for (int i = 0; i < part->keys.count; i++) {
        if (!strings_hold(&trait->keys, part->keys.items[i])) {
            return false;
        }
    }
    return true;
}
