/* A recipe under each framework's table, whatever its marks say. The first byte chooses the table. */
#include <string.h>

#include "scenarios/import/import.h"
#include "sim/base/names.h"
#include "tests/fuzz/harness.h"

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    ImportInput input = {.file = "input"};
    Import import = {0};
    if (size < 2) {
        return error_input(error, "it is empty");
    }
    input.kind = import_kind_names[(unsigned char)bytes[0] % (names_count(import_kind_names) - 1)];
    if (!tree_parse(arena, input.file, bytes + 1, size - 1, &input.tree, error) ||
        !import_read(arena, (ImportInputs){&input, 1, 1}, (Strings){0}, &import, NULL, error) ||
        !import_finish(arena, &import, error)) {
        return false;
    }
    const char *yaml = import_yaml(arena, &import);
    const Node *printed = NULL;
    fuzz_require(tree_parse(arena, "printed", yaml, strlen(yaml), &printed, error), "the output is YAML",
                 error->message);
    return true;
}
