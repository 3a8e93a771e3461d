/* A scenario file: the YAML and JSON tree, its writers, overlays, and every key table. */
#include <string.h>

#include "tests/fuzz/harness.h"

static bool same_values(const Node *a, const Node *b) {
    bool same = a->kind == b->kind && a->children.count == b->children.count &&
                (!a->text || strcmp(a->text, b->text) == 0);
    for (int i = 0; same && i < a->children.count; i++) {
        const Node *left = a->children.items[i];
        const Node *right = b->children.items[i];
        same = (a->kind == NODE_LIST || strcmp(left->key, right->key) == 0) && same_values(left, right);
    }
    return same;
}

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    const Node *document = NULL;
    if (!tree_parse(arena, "input.yaml", bytes, size, &document, error)) {
        return false;
    }
    json_decref(tree_to_json(document));
    const char *yaml = tree_to_yaml(arena, document);
    const Node *again = NULL;
    /* Aliases may expand past the limit of a file's size, and YAML's one-line keys end at 1,024 characters.
     */
    if (tree_parse(arena, "written.yaml", yaml, strlen(yaml), &again, error)) {
        fuzz_require(same_values(document, again), "a tree reads back as itself", yaml);
    } else {
        fuzz_require(strlen(yaml) > 1024, "a written tree can be read", error->message);
    }
    return fuzz_names_outside_file(document) || fuzz_read_scenario(arena, document, error);
}
