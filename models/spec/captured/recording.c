/* Reads a model file. Programs write it, with many values to a line, so an error gives a value's path. */
#include "models/spec/captured/recording.h"

#include <math.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/document/tree.h"

#define LIMIT_TEXT_BYTES 400 /* the rest is cut off */
#define MOST_NAMED_UNKNOWN 32
#define LIMIT_COUNT 1e9
#define LIMIT_EXTENT 1e12 /* of one side of a product */
#define LIMIT_WINDOW 65536

const char *const recording_mode_names[MODE_COUNT] = {"fp32", "autocast", "half"};
static const char *const kind_names[RECORDED_KINDS] = {
    "linear",  "matmul",    "convolution", "attention",  "sync",       "elementwise", "strided",
    "indexed", "reduction", "batch_norm",  "group_norm", "layer_norm", "softmax",     "unknown"};

typedef struct {
    double least, most;
    bool fixed; /* a whole number, whatever the batch */
} Bounds;

/* clang-format off */
#define WIDTH {2, 4, true}
#define FLAG {0, 1, true}
#define EXTENT {0, LIMIT_EXTENT, false}
#define WINDOW {1, LIMIT_WINDOW, true}
#define CHANNELS {1e-9, LIMIT_COUNT, false}
#define BYTES {0, RECORDING_LIMIT_NUMBER, false}
/* clang-format on */
static const Bounds matmul_bounds[MATMUL_SIZES] = {WIDTH, EXTENT, EXTENT, EXTENT, EXTENT, FLAG};
static const Bounds convolution_bounds[CONV_SIZES] = {WIDTH,    {0, 2, true}, EXTENT, EXTENT, CHANNELS,
                                                      CHANNELS, CHANNELS,     WINDOW, WINDOW, WINDOW,
                                                      WINDOW,   FLAG,         FLAG};
static const Bounds attention_bounds[ATTEND_SIZES] = {WIDTH,    EXTENT,   CHANNELS, CHANNELS, EXTENT, EXTENT,
                                                      CHANNELS, CHANNELS, FLAG,     FLAG,     FLAG};
static const Bounds traffic_bounds[TRAFFIC_SIZES] = {BYTES, BYTES, BYTES, BYTES};

typedef struct {
    Arena *arena;
    const char *file;
    json_t *root;
    Recording *recording;
    Error *error;
    bool head_only;
    ARRAY(RecordedOperator) operators;
    const char *list; /* that is being read */
    double calls;     /* so far, in the open mode's distinct layers */
    int item, step;   /* in it; -1 for none */
} Reader;

static bool refuse(const Reader *reader, const char *what, const char *problem) {
    Arena *arena = reader->arena;
    char *place = arena_format(arena, "%s%s%s%s%s: %s", reader->list,
                               reader->item < 0 ? "" : arena_format(arena, "[%d]", reader->item),
                               reader->step < 0 ? "" : arena_format(arena, ".steps[%d]", reader->step),
                               reader->list[0] && what[0] ? ", " : "", what, problem);
    text_make_printable(place);
    return tree_error(reader->error, &(Node){.file = reader->file}, "model", "%s; capture the module again",
                      place + strspn(place, ": "));
}

static bool unpack(const Reader *reader, json_t *json, const char *format, ...) {
    json_error_t fault;
    va_list arguments;
    va_start(arguments, format);
    int status = json_vunpack_ex(json, &fault, JSON_STRICT, format, arguments);
    va_end(arguments);
    return status == 0 || refuse(reader, "", fault.text);
}

static bool read_amount(const Reader *reader, const json_t *json, const char *what, Bounds bounds,
                        Amount *amount) {
    *amount = (Amount){{0}};
    int terms = json_is_array(json) ? (int)json_array_size(json) : 1;
    bool sound = terms >= 1 && terms <= (bounds.fixed ? 1 : COUNT_OF(amount->terms));
    for (int i = 0; sound && i < terms; i++) {
        const json_t *term = json_is_array(json) ? json_array_get(json, (size_t)i) : json;
        amount->terms[i] = json_number_value(term);
        sound = json_is_number(term) && amount->terms[i] >= 0;
    }
    double value = amount_at(*amount, 1);
    if (sound && value >= bounds.least && value <= bounds.most && (!bounds.fixed || value == floor(value))) {
        return true;
    }
    return refuse(
        reader, what,
        arena_format(reader->arena, "expected %s from %g to %g",
                     bounds.fixed ? "a whole number" : "a number, or up to three terms that sum to one,",
                     bounds.least, bounds.most));
}

static bool read_whole(const Reader *reader, const json_t *json, const char *what, double least, double most,
                       double *value) {
    Amount amount;
    bool sound = read_amount(reader, json, what, (Bounds){least, most, true}, &amount);
    *value = sound ? amount.terms[0] : least;
    return sound;
}

static bool read_int(const Reader *reader, const json_t *json, const char *what, double least, double most,
                     int *value) {
    double whole = 0;
    bool sound = read_whole(reader, json, what, least, most, &whole);
    *value = (int)whole;
    return sound;
}

static bool is_list(const Reader *reader, const json_t *json, const char *what, int least, int most) {
    size_t size = json_array_size(json);
    return (json_is_array(json) && size >= (size_t)least && size <= (size_t)most) ||
           refuse(reader, what,
                  arena_format(reader->arena, "expected a list of %d to %d items", least, most));
}

static const char *kept_text(const Reader *reader, const char *text) {
    char *copy = arena_format(reader->arena, "%.*s", LIMIT_TEXT_BYTES, text);
    text_make_printable(copy);
    return copy;
}

static const Bounds *bounds_of(RecordedKind kind, int *count) {
    switch (kind) {
    case RECORDED_LINEAR:
    case RECORDED_MATMUL:
        *count = MATMUL_SIZES;
        return matmul_bounds;
    case RECORDED_CONVOLUTION:
        *count = CONV_SIZES;
        return convolution_bounds;
    case RECORDED_ATTENTION:
        *count = ATTEND_SIZES;
        return attention_bounds;
    default:
        *count = kind == RECORDED_SYNC ? 0 : TRAFFIC_SIZES;
        return traffic_bounds;
    }
}

static bool read_operator(Reader *reader, const json_t *row) {
    const char *kind = json_string_value(json_array_get(row, 0)),
               *name = json_string_value(json_array_get(row, 1));
    int index = kind ? names_find(kind, kind_names, RECORDED_KINDS) : -1, count = 0;
    if (index < 0 || !name) {
        return refuse(reader, "", "expected a list of a known kind, a name and sizes");
    }
    const Bounds *bounds = bounds_of((RecordedKind)index, &count);
    if (json_array_size(row) != 2 + (size_t)count) {
        return refuse(reader, kind, arena_format(reader->arena, "expected %d sizes", count));
    }
    Amount *sizes = ARENA_NEW(reader->arena, Amount, count + 1);
    for (int i = 0; i < count; i++) {
        if (!read_amount(reader, json_array_get(row, 2 + (size_t)i), "a size", bounds[i], &sizes[i])) {
            return false;
        }
    }
    RecordedOperator read = {(RecordedKind)index, kept_text(reader, name), sizes, count};
    ARRAY_PUSH(reader->arena, &reader->operators, read);
    Strings *unknown = &reader->recording->unknown;
    if (index == RECORDED_UNKNOWN && unknown->count < MOST_NAMED_UNKNOWN) {
        strings_add(reader->arena, unknown, "%s", read.name);
    }
    return true;
}

static bool is_within_limit(const Reader *reader, double calls) {
    return calls <= RECORDING_LIMIT_OPERATORS ||
           tree_error(reader->error, &(Node){.file = reader->file}, "model",
                      "a pass has more than the limit of %d operators", RECORDING_LIMIT_OPERATORS);
}

static bool read_calls(Reader *reader, const json_t *list, const char *module, RecordedCalls *calls) {
    reader->calls += (double)json_array_size(list);
    if (!is_within_limit(reader, reader->calls) ||
        !is_list(reader, list, "its operators", 0, RECORDING_LIMIT_OPERATORS)) {
        return false;
    }
    calls->count = calls->capacity = (int)json_array_size(list);
    calls->items = ARENA_NEW(reader->arena, RecordedCall, calls->count + 1);
    for (int i = 0; i < calls->count; i++) {
        int index = 0;
        if (!read_int(reader, json_array_get(list, (size_t)i), "an operator's number", 0,
                      reader->operators.count - 1, &index)) {
            return false;
        }
        const RecordedOperator *what = &reader->operators.items[index];
        calls->items[i] = (RecordedCall){
            what, module[0] ? arena_format(reader->arena, "%s: %s", module, what->name) : what->name};
    }
    return true;
}

static bool read_step(Reader *reader, json_t *row, const RecordedLayer *layer, RecordedStep *step) {
    const char *own = NULL;
    json_t *times = NULL, *saved = NULL, *fused_saved = NULL, *forward = NULL, *backward = NULL;
    if (!unpack(reader, row, "[sooooo]", &own, &times, &saved, &fused_saved, &forward, &backward)) {
        return false;
    }
    /* A name that starts with a dot, or is empty, continues its layer's. */
    const char *module = kept_text(
        reader, !own[0] || own[0] == '.' ? arena_format(reader->arena, "%s%s", layer->name, own) : own);
    return read_amount(reader, times, "times", (Bounds){0, LIMIT_WINDOW, false}, &step->times) &&
           read_amount(reader, saved, "saved bytes", (Bounds)BYTES, &step->saved_bytes) &&
           read_amount(reader, fused_saved, "saved bytes", (Bounds)BYTES, &step->fused_saved_bytes) &&
           read_calls(reader, forward, module, &step->forward) &&
           read_calls(reader, backward, module, &step->backward);
}

static bool read_layer(Reader *reader, json_t *json, RecordedLayer *layer) {
    json_t *trained = NULL, *tensors = NULL, *frozen = NULL, *frozen_tensors = NULL, *checkpoint = NULL,
           *forward = NULL, *backward = NULL, *steps = NULL, *largest = NULL;
    int looked_up = 0;
    if (!unpack(reader, json, "{ss so so so so so sb so so so so}", "name", &layer->name, "trained", &trained,
                "trained_tensors", &tensors, "frozen_bytes", &frozen, "frozen_tensors", &frozen_tensors,
                "largest_tensor", &largest, "looked_up", &looked_up, "checkpoint_bytes", &checkpoint,
                "forward_bytes", &forward, "backward_bytes", &backward, "steps", &steps) ||
        !read_whole(reader, trained, "trained", 0, RECORDING_LIMIT_NUMBER, &layer->trained) ||
        !read_whole(reader, largest, "largest_tensor", 0, RECORDING_LIMIT_NUMBER, &layer->largest_tensor) ||
        !read_whole(reader, frozen, "frozen_bytes", 0, RECORDING_LIMIT_NUMBER, &layer->frozen_bytes) ||
        !read_int(reader, tensors, "trained_tensors", layer->trained > 0, LIMIT_WINDOW,
                  &layer->trained_tensors) ||
        !read_int(reader, frozen_tensors, "frozen_tensors", 0, LIMIT_WINDOW, &layer->frozen_tensors) ||
        !read_amount(reader, checkpoint, "checkpoint_bytes", (Bounds)BYTES, &layer->checkpoint_bytes) ||
        !read_amount(reader, forward, "forward_bytes", (Bounds)BYTES, &layer->forward_bytes) ||
        !read_amount(reader, backward, "backward_bytes", (Bounds)BYTES, &layer->backward_bytes) ||
        !is_list(reader, steps, "steps", 1, RECORDING_LIMIT_OPERATORS)) {
        return false;
    }
    layer->name = kept_text(reader, layer->name);
    layer->looked_up = looked_up;
    for (reader->step = 0; reader->step < (int)json_array_size(steps); reader->step++) {
        RecordedStep step = {0};
        if (!read_step(reader, json_array_get(steps, (size_t)reader->step), layer, &step)) {
            return false;
        }
        ARRAY_PUSH(reader->arena, &layer->steps, step);
        layer->calls += step.forward.count + step.backward.count;
    }
    reader->step = -1;
    return true;
}

static bool read_order(Reader *reader, const json_t *order, RecordedPass *pass) {
    double calls = 0, trained = 0;
    for (size_t i = 0; i < json_array_size(order); i++) {
        int index = 0;
        if (!read_int(reader, json_array_get(order, i), "order", 0, pass->layers.count - 1, &index)) {
            return false;
        }
        ARRAY_PUSH(reader->arena, &pass->order, index);
        calls += fmax(pass->layers.items[index].calls, pass->layers.items[index].steps.count);
        trained += pass->layers.items[index].trained;
    }
    if (!is_within_limit(reader, calls)) {
        return false;
    }
    return (trained > 0 && trained <= reader->recording->parameters) ||
           refuse(reader, "trained", "expected the layers to train some of the parameters, or all");
}

static bool read_pass(Reader *reader, json_t *json, RecordingMode mode) {
    RecordedPass *pass = &reader->recording->passes[mode];
    const char *path = reader->list = arena_format(reader->arena, "modes.%s", recording_mode_names[mode]);
    json_t *layers = NULL, *order = NULL;
    reader->calls = 0;
    if (!unpack(reader, json, "{so so}", "layers", &layers, "order", &order) ||
        !is_list(reader, layers, "layers", 1, RECORDING_LIMIT_LAYERS) ||
        !is_list(reader, order, "order", 1, RECORDING_LIMIT_LAYERS)) {
        return false;
    }
    reader->list = arena_format(reader->arena, "%s.layers", path);
    for (reader->item = 0; reader->item < (int)json_array_size(layers); reader->item++) {
        RecordedLayer layer = {0};
        if (!read_layer(reader, json_array_get(layers, (size_t)reader->item), &layer)) {
            return false;
        }
        ARRAY_PUSH(reader->arena, &pass->layers, layer);
    }
    reader->list = path;
    reader->item = -1;
    return read_order(reader, order, pass);
}

static bool read_sample(Reader *reader, json_t *json) {
    Recording *recording = reader->recording;
    json_t *values = NULL, *tokens = NULL, *height = NULL, *width = NULL;
    reader->list = "sample";
    if (!unpack(reader, json, "{ss so so s[oo]}", "inputs", &recording->inputs, "values", &values, "tokens",
                &tokens, "image", &height, &width)) {
        return false;
    }
    recording->inputs = kept_text(reader, recording->inputs);
    return read_whole(reader, values, "values", 0, LIMIT_EXTENT, &recording->input_values) &&
           read_int(reader, tokens, "tokens", 0, 1 << 24, &recording->tokens) &&
           read_int(reader, height, "image", 0, LIMIT_WINDOW, &recording->image_height) &&
           read_int(reader, width, "image", 0, LIMIT_WINDOW, &recording->image_width);
}

static bool check_version(const Reader *reader) {
    const char *format = json_string_value(json_object_get(reader->root, "format"));
    int version = 0;
    if (!format || strcmp(format, RECORDING_FORMAT) != 0) {
        return tree_error(
            reader->error, &(Node){.file = reader->file}, "model",
            "this is not a file that rigsim.capture wrote: its format is not " RECORDING_FORMAT);
    }
    return read_int(reader, json_object_get(reader->root, "version"), "version", 1, LIMIT_COUNT, &version) &&
           (version <= RECORDING_VERSION ||
            tree_error(reader->error, &(Node){.file = reader->file}, "model",
                       "the file is of version %d, and this rigsim reads up to %d; use a newer rigsim",
                       version, RECORDING_VERSION));
}

/* Takes its keys out of the root. */
static bool read_head(Reader *reader) {
    static const char *const keys[] = {"format", "version", "name", "batch", "parameters", "sample"};
    Recording *recording = reader->recording;
    json_t *batch = NULL, *parameters = NULL, *sample = NULL;
    if (!check_version(reader) ||
        !unpack(reader, reader->root, "{ss so so so *}", "name", &recording->name, "batch", &batch,
                "parameters", &parameters, "sample", &sample) ||
        !read_int(reader, batch, "batch", 1, 1 << 24, &recording->batch) ||
        !read_whole(reader, parameters, "parameters", 1, RECORDING_LIMIT_NUMBER, &recording->parameters) ||
        !read_sample(reader, sample)) {
        return false;
    }
    recording->name = kept_text(reader, recording->name);
    reader->list = "";
    for (int i = 0; i < COUNT_OF(keys); i++) {
        json_object_del(reader->root, keys[i]);
    }
    return true;
}

static bool read_root(Arena *arena, void *context, Error *error) {
    (void)arena, (void)error;
    Reader *reader = context;
    Recording *recording = reader->recording;
    json_t *operators = NULL, *modes[MODE_COUNT] = {0};
    const char *own = NULL;
    if (!read_head(reader)) {
        return false;
    }
    if (reader->head_only) {
        return true;
    }
    if (!unpack(reader, reader->root, "{ss so s{s?o s?o s?o}}", "own_mode", &own, "operators", &operators,
                "modes", recording_mode_names[0], &modes[0], recording_mode_names[1], &modes[1],
                recording_mode_names[2], &modes[2]) ||
        !is_list(reader, operators, "operators", 1, RECORDING_LIMIT_OPERATORS)) {
        return false;
    }
    int own_mode = names_find(own, recording_mode_names, MODE_COUNT);
    if (own_mode < 0 || !modes[own_mode]) {
        return refuse(reader, "own_mode", "expected one of the file's modes");
    }
    recording->own_mode = (RecordingMode)own_mode;
    reader->list = "operators";
    for (reader->item = 0; reader->item < (int)json_array_size(operators); reader->item++) {
        if (!read_operator(reader, json_array_get(operators, (size_t)reader->item))) {
            return false;
        }
    }
    reader->item = -1;
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        if (modes[mode] && !read_pass(reader, modes[mode], (RecordingMode)mode)) {
            return false;
        }
    }
    recording_count(recording);
    return true;
}

static bool parse(Arena *arena, const char *file, const char *text, bool head_only, Recording *recording,
                  Error *error) {
    json_error_t fault;
    *recording = (Recording){0};
    Reader reader = {arena,      file,       json_loads(text, JSON_REJECT_DUPLICATES, &fault),
                     recording,  error,      head_only,
                     .list = "", .item = -1, .step = -1};
    if (!reader.root) {
        text_make_printable(fault.text);
        return tree_error(error, &(Node){.file = file, .line = fault.line > 0 ? fault.line : 1}, "model",
                          "not valid JSON: %s", fault.text);
    }
    bool succeeded = arena_guard(arena, read_root, &reader, error);
    json_decref(reader.root);
    return succeeded;
}

bool recording_parse(Arena *arena, const char *file, const char *text, Recording *recording, Error *error) {
    return parse(arena, file, text, false, recording, error);
}

bool recording_parse_head(Arena *arena, const char *file, const char *text, Recording *recording,
                          Error *error) {
    const char *rest = strstr(text, ",\n\"own_mode\"");
    return rest ? parse(arena, file, arena_format(arena, "%.*s}", (int)(rest - text), text), true, recording,
                        error)
                : error_system(error, "%s is not laid out as rigsim.capture writes it", file);
}
