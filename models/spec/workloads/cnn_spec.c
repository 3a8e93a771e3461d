#include "models/spec/workloads/cnn_spec.h"

#define DEFAULT_CHANNELS 3
#define DEFAULT_IMAGE_SIZE 224

static const Key keys[] = {
    {KEY("channels", KEY_INT, CnnSpec, channels), .minimum = 1, .maximum = 1 << 20,
     .help = "Channels of the input; by default 3."},
    {KEY("image_size", KEY_INTS, CnnSpec, image_size), .minimum = 1, .maximum = 1 << 14,
     .help = "Pixels a side of the input, or its [height, width]; by default 224."},
    {KEY("classes", KEY_INT, CnnSpec, classes), .minimum = 1, .maximum = 1 << 24,
     .help = "What 'classes' stands for in the layers; by default 1,000."},
    {KEY("blocks", KEY_TREE, CnnSpec, blocks), .help = "Named lists of layers, which the layers can use."},
    {KEY("layers", KEY_TREE, CnnSpec, layers), .help = "The layers in order, such as {conv: 64, kernel: 3}."},
};
const KeyTable cnn_keys = KEY_TABLE(CnnSpec, keys);

bool cnn_complete(Arena *arena, CnnSpec *spec, Notes *notes, Error *error) {
    if (!spec->layers) {
        return key_error(error, &spec->origin, "layers",
                         "missing; list them, as in [{conv: 64, kernel: 3}, {pool: average}, {linear: 10}]");
    }
    if (spec->image_size.count > 2) {
        return key_error(error, &spec->origin, "image_size",
                         "expected one number or [height, width]; the channels go under model.channels");
    }
    if (spec->image_size.count == 0) {
        ARRAY_PUSH(arena, &spec->image_size, DEFAULT_IMAGE_SIZE);
    }
    spec->channels = spec->channels ? spec->channels : DEFAULT_CHANNELS;
    const int *sides = spec->image_size.items;
    ImageShape input = {spec->channels, sides[0], sides[spec->image_size.count - 1]};
    return cnn_trace(arena, spec, input, notes, error);
}

static double weights_of(const CnnOperation *operation) {
    if (operation->kind == CNN_LINEAR) {
        return image_elements(operation->in) * operation->out.channels;
    }
    if (operation->kind == CNN_CONVOLUTION) {
        return (double)operation->kernel_height * operation->kernel_width * operation->in.channels /
               operation->groups * operation->out.channels;
    }
    return 0;
}

double cnn_operation_parameters(const CnnOperation *operation) {
    bool scales = operation->kind == CNN_BATCH_NORM || operation->kind == CNN_LAYER_NORM ||
                  operation->kind == CNN_GROUP_NORM || operation->kind == CNN_SCALE;
    return weights_of(operation) + (double)(scales + operation->bias) * operation->out.channels;
}

double cnn_parameters(const CnnSpec *spec) {
    double parameters = 0;
    for (int i = 0; i < spec->operations.count; i++) {
        parameters += cnn_operation_parameters(&spec->operations.items[i]);
    }
    return parameters;
}

double cnn_forward_flops(const CnnSpec *spec) {
    double flops = 0;
    for (int i = 0; i < spec->operations.count; i++) {
        const CnnOperation *operation = &spec->operations.items[i];
        flops += 2 * weights_of(operation) * operation->out.height * operation->out.width;
    }
    return flops;
}
