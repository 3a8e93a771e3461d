/* Follows one input through a layer list, and writes down the operations. */
#include <string.h>

#include "models/spec/workloads/cnn_entry.h"
#include "models/spec/workloads/cnn_spec.h"
#include "sim/base/names.h"

#define DEFAULT_CLASSES 1000
#define LIMIT_ENTRIES 20000 /* with blocks and repeats written out */
#define LIMIT_NESTING 48
#define LIMIT_SIDE (1 << 16)
#define LIMIT_CHANNELS (1 << 24)

/* Every list can use these names, and a block's arguments follow them. */
enum {
    SIZE_CHANNELS,
    SIZE_INPUTS,
    SIZE_CLASSES,
    SIZE_STRIDE,
    SIZE_ARGUMENTS
};

typedef struct {
    Arena *arena;
    CnnSpec *spec;
    Error *error;
    int tensor; /* what the next layer reads */
    int entries, nesting;
    bool *used_blocks;
    bool uses_classes;
} Tracer;

static bool trace_list(Tracer *tracer, const Node *list, const char *path, CnnSizes *sizes);

static ImageShape shape_of(const Tracer *tracer, int tensor) {
    return tensor ? tracer->spec->operations.items[tensor - 1].out : tracer->spec->input;
}

static const char *shape_text(const Tracer *tracer, ImageShape shape) {
    return arena_format(tracer->arena, "%d×%d×%d", shape.channels, shape.height, shape.width);
}

static bool same_pixels(ImageShape a, ImageShape b) {
    return a.height == b.height && a.width == b.width;
}

static bool same_shape(ImageShape a, ImageShape b) {
    return a.channels == b.channels && same_pixels(a, b);
}

/* An operation on the current tensor that keeps its shape. The pointer lasts until the next one. */
static CnnOperation *append(Tracer *tracer, CnnKind kind, const char *name) {
    ImageShape shape = shape_of(tracer, tracer->tensor);
    CnnOperation operation = {kind, name, .in = shape, .out = shape, .stride = 1, .groups = 1};
    ARRAY_PUSH(tracer->arena, &operation.inputs, tracer->tensor);
    ARRAY_PUSH(tracer->arena, &tracer->spec->operations, operation);
    tracer->tensor = tracer->spec->operations.count;
    return &tracer->spec->operations.items[tracer->tensor - 1];
}

/* Sets the height and width that a sliding window leaves. */
static bool slide(const Tracer *tracer, const CnnEntry *entry, CnnOperation *operation) {
    const IntList *kernel = &entry->kernel;
    const IntList *padding = &entry->padding;
    int in[] = {operation->in.height, operation->in.width};
    int *out[] = {&operation->out.height, &operation->out.width};
    int *window[] = {&operation->kernel_height, &operation->kernel_width};
    for (int axis = 0; axis < 2; axis++) {
        *window[axis] = kernel->items[axis % kernel->count];
        int span = (*window[axis] - 1) * entry->dilation + 1;
        bool keeps_size = entry->kind == ENTRY_CONV && *window[axis] > operation->stride;
        int added = padding->count ? padding->items[axis % padding->count] : keeps_size * (span - 1) / 2;
        if (in[axis] + 2 * added < span) {
            return key_error(tracer->error, &entry->origin, "kernel",
                             "a window of %d pixels does not fit the %s that reaches it; use a larger image "
                             "or fewer strides",
                             span, shape_text(tracer, operation->in));
        }
        *out[axis] = (in[axis] + 2 * added - span) / operation->stride + 1;
    }
    return true;
}

static bool has_bias(const CnnEntry *entry) {
    return GIVEN(entry, bias) ? entry->bias : !GIVEN(entry, norm);
}

static bool trace_convolution(Tracer *tracer, const CnnEntry *entry) {
    if (entry->kernel.count == 0) {
        return key_error(tracer->error, &entry->origin, "kernel", "missing; add one such as 'kernel: 3'");
    }
    CnnOperation *operation = append(tracer, CNN_CONVOLUTION, "conv");
    operation->out.channels = entry->outputs;
    operation->stride = entry->stride;
    operation->groups = entry->groups;
    operation->bias = has_bias(entry);
    if (operation->in.channels % entry->groups || entry->outputs % entry->groups) {
        return key_error(tracer->error, &entry->origin, "groups",
                         "%d must divide both the %d channels that come in and the %d that go out",
                         entry->groups, operation->in.channels, entry->outputs);
    }
    if (entry->groups > 1) {
        operation->name = entry->groups == operation->in.channels ? "depthwise_conv" : "grouped_conv";
    }
    return slide(tracer, entry, operation);
}

static bool trace_pool(Tracer *tracer, const CnnEntry *entry) {
    CnnOperation *operation = entry->pool == 0 ? append(tracer, CNN_MAX_POOL, "max_pool")
                                               : append(tracer, CNN_AVERAGE_POOL, "average_pool");
    if (entry->kernel.count == 0) {
        operation->out.height = operation->out.width = entry->size;
        return (!GIVEN(entry, stride) && !GIVEN(entry, padding)) ||
               key_error(tracer->error, &entry->origin, "kernel",
                         "missing; a stride or a padding needs one, such as 'kernel: 2'");
    }
    if (GIVEN(entry, size)) {
        return key_error(tracer->error, &entry->origin, "size", "it replaces kernel; give only one of them");
    }
    operation->stride = GIVEN(entry, stride) ? entry->stride : entry->kernel.items[0];
    return slide(tracer, entry, operation);
}

static bool trace_branch(Tracer *tracer, const CnnEntry *entry, const char *key, const Node *list, int from,
                         CnnSizes *sizes) {
    tracer->tensor = from;
    return trace_list(tracer, list, keys_path(tracer->arena, entry->origin.path, key), sizes);
}

/* Marks what a list would use, so that an argument which only an idle shortcut needs is no mistake. */
static bool check_idle_shortcut(Tracer *tracer, const CnnEntry *entry, int from, CnnSizes *sizes) {
    int operations = tracer->spec->operations.count;
    bool valid = trace_branch(tracer, entry, "shortcut", entry->shortcut, from, sizes);
    tracer->spec->operations.count = operations;
    tracer->tensor = from;
    return valid;
}

static bool trace_residual(Tracer *tracer, const CnnEntry *entry, CnnSizes *sizes) {
    int input = tracer->tensor;
    const Node *shortcut = entry->shortcut;
    bool optional = shortcut && shortcut->kind == NODE_SCALAR && strcmp(shortcut->text, "none") == 0;
    if (!trace_branch(tracer, entry, "residual", entry->branches, input, sizes)) {
        return false;
    }
    int branch = tracer->tensor;
    ImageShape made = shape_of(tracer, branch);
    bool fits = same_shape(made, shape_of(tracer, input));
    if (!fits && optional) {
        return true;
    }
    tracer->tensor = input;
    if (shortcut && !optional &&
        !(fits ? check_idle_shortcut(tracer, entry, input, sizes)
               : trace_branch(tracer, entry, "shortcut", shortcut, input, sizes))) {
        return false;
    }
    int other = tracer->tensor;
    if (!same_shape(made, shape_of(tracer, other))) {
        return key_error(tracer->error, &entry->origin, shortcut ? "shortcut" : "residual",
                         "cannot add %s to the branch's %s; give a shortcut that makes this shape, or "
                         "'shortcut: none'",
                         shape_text(tracer, shape_of(tracer, other)), shape_text(tracer, made));
    }
    tracer->tensor = branch;
    CnnOperation *sum = append(tracer, CNN_ADD, "residual");
    ARRAY_PUSH(tracer->arena, &sum->inputs, other);
    return true;
}

static bool trace_gate(Tracer *tracer, const CnnEntry *entry, CnnSizes *sizes) {
    int input = tracer->tensor;
    if (!trace_branch(tracer, entry, "gate", entry->branches, input, sizes)) {
        return false;
    }
    int weights = tracer->tensor;
    ImageShape made = shape_of(tracer, weights);
    ImageShape wanted = shape_of(tracer, input);
    if ((made.channels != wanted.channels && made.channels != 1) ||
        (!same_pixels(made, wanted) && !same_pixels(made, (ImageShape){1, 1, 1}))) {
        return key_error(tracer->error, &entry->origin, "gate",
                         "cannot multiply %s by the branch's %s; it must end with %d channels",
                         shape_text(tracer, wanted), shape_text(tracer, made), wanted.channels);
    }
    tracer->tensor = input;
    CnnOperation *product = append(tracer, CNN_GATE, "gate");
    ARRAY_PUSH(tracer->arena, &product->inputs, weights);
    return true;
}

static bool trace_concat(Tracer *tracer, const CnnEntry *entry, CnnSizes *sizes) {
    const Node *branches = entry->branches;
    if (branches->kind != NODE_LIST || branches->children.count < 2) {
        return key_error(tracer->error, &entry->origin, "concat",
                         "expected two or more lists of layers; an empty one, [], passes the input on");
    }
    int input = tracer->tensor;
    IntList ends = {0};
    ImageShape joined = {0};
    for (int i = 0; i < branches->children.count && joined.channels <= LIMIT_CHANNELS; i++) {
        const char *key = arena_format(tracer->arena, "concat[%d]", i);
        if (!trace_branch(tracer, entry, key, branches->children.items[i], input, sizes)) {
            return false;
        }
        ImageShape made = shape_of(tracer, tracer->tensor);
        if (i > 0 && !same_pixels(made, joined)) {
            return tree_error(tracer->error, branches->children.items[i],
                              keys_path(tracer->arena, entry->origin.path, key),
                              "makes %d×%d pixels, but the branches before it make %d×%d", made.height,
                              made.width, joined.height, joined.width);
        }
        joined = (ImageShape){joined.channels + made.channels, made.height, made.width};
        ARRAY_PUSH(tracer->arena, &ends, tracer->tensor);
    }
    tracer->tensor = ends.items[0];
    CnnOperation *operation = append(tracer, CNN_CONCAT, "concat");
    operation->inputs = ends;
    operation->out = joined;
    return true;
}

static CnnSizes standard_sizes(const Tracer *tracer, int stride) {
    int channels = shape_of(tracer, tracer->tensor).channels;
    int classes = tracer->spec->classes ? tracer->spec->classes : DEFAULT_CLASSES;
    const CnnSize standard[] = {[SIZE_CHANNELS] = {"channels", channels, false},
                                [SIZE_INPUTS] = {"inputs", channels, false},
                                [SIZE_CLASSES] = {"classes", classes, false},
                                [SIZE_STRIDE] = {"stride", stride, false}};
    CnnSizes sizes = {0};
    for (int i = 0; i < COUNT_OF(standard); i++) {
        ARRAY_PUSH(tracer->arena, &sizes, standard[i]);
    }
    return sizes;
}

static bool find_block(Tracer *tracer, const CnnEntry *entry, const Node **block) {
    const Node *blocks = tracer->spec->blocks;
    Strings names = {0};
    for (int i = 0; blocks && i < blocks->children.count; i++) {
        *block = blocks->children.items[i];
        if (strcmp((*block)->key, entry->name) == 0) {
            tracer->used_blocks[i] = true;
            return true;
        }
        ARRAY_PUSH(tracer->arena, &names, (*block)->key);
    }
    return key_error(tracer->error, &entry->origin, "block", "model.blocks has no '%.60s'; %s", entry->name,
                     names.count ? names_suggest(tracer->arena, entry->name, names.items, names.count)
                                 : "list its layers there");
}

static bool trace_block(Tracer *tracer, const CnnEntry *entry) {
    const Node *block = NULL;
    CnnSizes sizes = standard_sizes(tracer, entry->stride);
    for (int i = 0; i < entry->arguments.count; i++) {
        const char *name = entry->arguments.items[i].name;
        for (int j = 0; j < SIZE_ARGUMENTS; j++) {
            if (strcmp(name, sizes.items[j].name) == 0) {
                return key_error(tracer->error, &entry->origin, name,
                                 "this name has a meaning already; call the argument width, for example");
            }
        }
        ARRAY_PUSH(tracer->arena, &sizes, entry->arguments.items[i]);
    }
    if (!find_block(tracer, entry, &block) ||
        !trace_list(tracer, block, keys_path(tracer->arena, "model.blocks", entry->name), &sizes)) {
        return false;
    }
    for (int i = entry->stride > 1 ? SIZE_STRIDE : SIZE_ARGUMENTS; i < sizes.count; i++) {
        if (!sizes.items[i].used) {
            return key_error(tracer->error, &entry->origin, sizes.items[i].name,
                             "the block '%.60s' does not use this argument; remove it", entry->name);
        }
    }
    tracer->uses_classes |= sizes.items[SIZE_CLASSES].used;
    return true;
}

static bool trace_main_part(Tracer *tracer, const CnnEntry *entry, CnnSizes *sizes) {
    CnnOperation *operation = NULL;
    switch (entry->kind) {
    case ENTRY_BLOCK:
        return trace_block(tracer, entry);
    case ENTRY_CONV:
        return trace_convolution(tracer, entry);
    case ENTRY_POOL:
        return trace_pool(tracer, entry);
    case ENTRY_RESIDUAL:
        return trace_residual(tracer, entry, sizes);
    case ENTRY_GATE:
        return trace_gate(tracer, entry, sizes);
    case ENTRY_CONCAT:
        return trace_concat(tracer, entry, sizes);
    case ENTRY_LINEAR:
        operation = append(tracer, CNN_LINEAR, "linear");
        operation->out = (ImageShape){entry->outputs, 1, 1};
        operation->bias = has_bias(entry);
        break;
    case ENTRY_UPSAMPLE:
        operation = append(tracer, CNN_UPSAMPLE, "upsample");
        operation->out.height *= entry->upsample;
        operation->out.width *= entry->upsample;
        break;
    default:
        if (entry->dropout > 0 || entry->scale) {
            append(tracer, entry->scale ? CNN_SCALE : CNN_DROPOUT, entry->name);
        }
    }
    return true;
}

static bool trace_entry(Tracer *tracer, const CnnEntry *entry, CnnSizes *sizes) {
    static const char *const norm_names[] = {"batch_norm", "layer_norm", "group_norm"};
    if (++tracer->entries > LIMIT_ENTRIES) {
        return key_error(tracer->error, &entry->origin, NULL,
                         "with its blocks and repeats written out, the model is over the limit of %d layers",
                         LIMIT_ENTRIES);
    }
    if (!trace_main_part(tracer, entry, sizes)) {
        return false;
    }
    ImageShape made = shape_of(tracer, tracer->tensor);
    if (made.channels > LIMIT_CHANNELS || made.height > LIMIT_SIDE || made.width > LIMIT_SIDE) {
        return key_error(tracer->error, &entry->origin, NULL,
                         "makes %s, over the limits of %d channels and %d pixels a side",
                         shape_text(tracer, made), LIMIT_CHANNELS, LIMIT_SIDE);
    }
    if (GIVEN(entry, norm)) {
        append(tracer, (CnnKind)(CNN_BATCH_NORM + entry->norm), norm_names[entry->norm])->bias = true;
    }
    if (GIVEN(entry, activation)) {
        append(tracer,
               entry->activation < CNN_FIRST_SMOOTH_ACTIVATION ? CNN_ACTIVATION : CNN_SMOOTH_ACTIVATION,
               cnn_activation_names[entry->activation]);
    }
    return true;
}

static bool trace_copies(Tracer *tracer, const Node *node, const char *path, CnnSizes *sizes) {
    for (int copy = 0, copies = 1; copy < copies; copy++) {
        CnnEntry entry;
        int first = tracer->spec->operations.count;
        sizes->items[SIZE_CHANNELS].value = shape_of(tracer, tracer->tensor).channels;
        if (!cnn_entry_read(tracer->arena, node, path, sizes, &entry, tracer->error)) {
            return false;
        }
        copies = copy == 0 ? entry.repeat : copies;
        entry.stride = copy == 0 || entry.kind == ENTRY_POOL ? entry.stride : 1;
        if (!trace_entry(tracer, &entry, sizes)) {
            return false;
        }
        if (tracer->nesting == 1 && tracer->spec->operations.count > first) {
            tracer->spec->operations.items[first].layer_name = entry.name;
        }
    }
    return true;
}

static bool trace_list(Tracer *tracer, const Node *list, const char *path, CnnSizes *sizes) {
    if (list->kind != NODE_LIST) {
        return tree_error(tracer->error, list, path,
                          "expected a list of layers, such as [{conv: 64, kernel: 3}, {activation: relu}]");
    }
    if (++tracer->nesting > LIMIT_NESTING) {
        return tree_error(tracer->error, list, path, "nested over %d deep; does a block use itself?",
                          LIMIT_NESTING);
    }
    for (int i = 0; i < list->children.count; i++) {
        if (!trace_copies(tracer, list->children.items[i], arena_format(tracer->arena, "%s[%d]", path, i),
                          sizes)) {
            return false;
        }
    }
    tracer->nesting--;
    return true;
}

bool cnn_trace(Arena *arena, CnnSpec *spec, ImageShape input, Notes *notes, Error *error) {
    if (!keys_expect_map(spec->blocks, "model.blocks", error)) {
        return false;
    }
    int blocks = spec->blocks ? spec->blocks->children.count : 0;
    Tracer tracer = {arena, spec, error, .used_blocks = ARENA_NEW(arena, bool, blocks + 1)};
    spec->input = input;
    memset(&spec->operations, 0, sizeof spec->operations);
    CnnSizes sizes = standard_sizes(&tracer, 1);
    if (!trace_list(&tracer, spec->layers, "model.layers", &sizes)) {
        return false;
    }
    if (cnn_parameters(spec) == 0) {
        return tree_error(error, spec->layers, "model.layers",
                          "nothing here has weights to train; add a conv or a linear layer");
    }
    for (int i = 0; i < blocks; i++) {
        if (!tracer.used_blocks[i]) {
            notes_add(arena, notes, NOTE_NO_EFFECT, "model.blocks",
                      "model.blocks.%s has no effect: no layer uses it.",
                      spec->blocks->children.items[i]->key);
        }
    }
    if (spec->classes && !tracer.uses_classes && !sizes.items[SIZE_CLASSES].used) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "model.classes",
                  "model.classes has no effect: no layer uses it, as {linear: classes} would.");
    }
    return true;
}
