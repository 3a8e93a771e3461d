#include "models/spec/workloads/mlp_spec.h"

#include <string.h>

#include "sim/base/text.h"

#define LIMIT_LAYERS 256

static const Key keys[] = {
    {KEY("hidden", KEY_INTS, MlpSpec, hidden), .minimum = 1, .maximum = 1 << 20,
     .help = "The widths of the hidden layers, such as [512, 256]."},
    {KEY("separate_critic", KEY_BOOL, MlpSpec, separate_critic),
     .help = "Whether the value has hidden layers of its own; by default it shares the actions'."},
    {KEY("features", KEY_INT, MlpSpec, features), .minimum = 1, .maximum = 1e8,
     .help = "Values in an input; a policy takes it from rl.env."},
    {KEY("classes", KEY_INT, MlpSpec, classes), .minimum = 2, .maximum = 1 << 24,
     .help = "Outputs, the value included; a policy takes it from rl.env."},
};
const KeyTable mlp_keys = KEY_TABLE(MlpSpec, keys);

static const char *tower(Arena *arena, const IntList *hidden, int outputs) {
    TextBuilder text = {0};
    for (int i = 0; i < hidden->count; i++) {
        text_append(arena, &text, arena_format(arena, "{linear: %d, activation: elu}, ", hidden->items[i]));
    }
    return arena_format(arena, "[%s{linear: %d}]", text_of(&text), outputs);
}

bool mlp_complete(Arena *arena, MlpSpec *spec, CnnSpec *layers, Notes *notes, Error *error) {
    if (spec->hidden.count == 0 || spec->hidden.count > LIMIT_LAYERS) {
        return key_error(error, &spec->origin, "hidden",
                         "expected the widths of 1 to %d hidden layers, such as [512, 256]", LIMIT_LAYERS);
    }
    int classes = spec->classes ? spec->classes : 2;
    const char *list = spec->separate_critic ? arena_format(arena, "[{concat: [%s, %s]}]",
                                                            tower(arena, &spec->hidden, classes - 1),
                                                            tower(arena, &spec->hidden, 1))
                                             : tower(arena, &spec->hidden, classes);
    *layers = (CnnSpec){.origin = {.node = spec->origin.node, .path = spec->origin.path}};
    return tree_parse(arena, "--model", list, strlen(list), &layers->layers, error) &&
           cnn_trace(arena, layers, (ImageShape){spec->features ? spec->features : 1, 1, 1}, notes, error);
}
