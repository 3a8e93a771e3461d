/* rigsim import: a recipe, a config, a command, a log or a topology matrix, or several of them set
 * apart by form feeds. What it prints must be YAML that holds the imported keys. */
#include <string.h>

#include "scenarios/import/import.h"
#include "sim/document/foreign_text.h"
#include "sim/document/text_file.h"
#include "tests/fuzz/harness.h"

static bool answer(Arena *arena, Import *import, const char *key, const char *value, Error *error) {
    return import_override(arena, import, key, tree_scalar(arena, value, true), error);
}

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    char *decoded = NULL;
    if (!text_decode(arena, "input", bytes, size, STRAY_BYTES_MARKED, &decoded, error)) {
        return false;
    }
    const char *text = foreign_tidy(decoded);
    Import import = {0};
    ImportInputs inputs = {0};
    do {
        size_t length = strcspn(text, "\f");
        ARRAY_PUSH(arena, &inputs,
                   (ImportInput){.file = "input", .text = arena_format(arena, "%.*s", (int)length, text)});
        text += length + (text[length] != '\0');
    } while (*text);
    if (!import_read(arena, inputs, (Strings){0}, &import, NULL, error)) {
        return false;
    }
    /* Answers bring in the catalogue, which is slow, so only some inputs get them. */
    if (size % 8 == 0 &&
        (!answer(arena, &import, "cluster", "16xa100", error) ||
         (!tree_get(import.document, "model") && !answer(arena, &import, "model", "gpt2", error)))) {
        return false;
    }
    if (!import_finish(arena, &import, error) || !import_check(arena, &import, error)) {
        return false;
    }
    const char *yaml = import_yaml(arena, &import);
    const Node *printed = NULL;
    fuzz_require(tree_parse(arena, "printed", yaml, strlen(yaml), &printed, error), "the output is YAML",
                 error->message);
    fuzz_require(strcmp(tree_to_yaml(arena, printed), tree_to_yaml(arena, import.document)) == 0,
                 "the output holds the imported keys and no others", yaml);
    return true;
}
