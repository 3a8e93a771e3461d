#include "tests/fuzz/harness.h"

#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *data;
    size_t size;
} Input;

void fuzz_require(bool holds, const char *property, const char *detail) {
    if (!holds) {
        fprintf(stderr, "broken: %s\n%s\n", property, detail);
        abort();
    }
}

bool fuzz_names_outside_file(const Node *node) {
    for (int i = 0; i < node->children.count; i++) {
        if (fuzz_names_outside_file(node->children.items[i])) {
            return true;
        }
    }
    return node->text && (node->text[0] == '/' || node->text[0] == '~' || strstr(node->text, ".."));
}

bool fuzz_read_scenario(Arena *arena, const Node *document, Error *error) {
    Scenarios scenarios;
    if (!scenario_read(arena, document, &scenarios, error)) {
        return false;
    }
    const Scenario *last = &scenarios.items[scenarios.count - 1];
    const char *written = tree_to_yaml(arena, scenario_write(arena, last));
    double parameters = model_parameters(&last->job.model);
    fuzz_require(isfinite(parameters) && parameters > 0, "a model has parameters", written);
    Scenarios again;
    fuzz_require(tree_parse(arena, "resolved", written, strlen(written), &document, error) &&
                     scenario_read(arena, document, &again, error),
                 "the resolved scenario can be read", error->message);
    const char *rewritten = tree_to_yaml(arena, scenario_write(arena, &again.items[0]));
    fuzz_require(strcmp(written, rewritten) == 0, "the resolved scenario reads back as itself",
                 arena_format(arena, "%s---\n%s", written, rewritten));
    return true;
}

static bool feed(Arena *arena, void *context, Error *error) {
    const Input *input = context;
    char *bytes = ARENA_NEW(arena, char, input->size + 1);
    memcpy(bytes, input->data, input->size);
    return fuzz_one(arena, bytes, input->size, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gsl_set_error_handler_off();
    Error error = {0};
    if (!arena_with_scratch(feed, &(Input){data, size}, &error)) {
        fuzz_require(error_is_users(&error) && error.message[0], "a refusal blames the input", error.message);
    }
    return 0;
}
