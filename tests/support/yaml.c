#include "tests/support/yaml.h"

#include <string.h>

#include "tests/support/check.h"

const Node *yaml_of(Arena *arena, const char *text) {
    const Node *root = NULL;
    Error error = {0};
    assert_ok(tree_parse(arena, "t.yaml", text, strlen(text), &root, &error), &error);
    return root;
}
