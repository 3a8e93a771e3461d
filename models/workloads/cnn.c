/* Under tensor parallelism every tensor but the input is split by channel. A product whose groups do not
 * follow that split either gathers its input or scatters partial sums of its output, whichever is smaller. */
#include "models/workloads/cnn.h"

#include <math.h>

#include "models/workloads/layer_builder.h"

#define INDEX_BYTES 8 /* of the place of a window's maximum */

typedef struct {
    int readers; /* so far */
    bool saved;
    bool channels_last;
    bool has_gradient;
} TensorState;

typedef struct {
    LayerBuilder builder;
    const CnnSpec *spec;
    const ConvolutionTuning *tuning;
    TensorState *tensors;
    double samples, ranks;
    bool fused;
    int first, end; /* the operations of the open layer */
} CnnBuilder;

/* How many times a kernel reads or writes a tensor of each size. */
typedef struct {
    double input, output;
    int launches;
} Passes;

/* A memory-bound operation. Fused, it rides on a neighbour's kernel and adds only its other operands. */
typedef struct {
    Passes forward, backward, fused_forward, fused_backward;
    bool saves_input, saves_output;
    double mask_bytes; /* saved for each element of the output */
} OperationPasses;

/* Each row: forward, backward, and both again when fused, as {input, output, launches}. */
static const OperationPasses streaming[CNN_KINDS] = {
    /* Statistics, then the result; sums of the gradient, then the gradient. The third launch counts batches.
     */
    [CNN_BATCH_NORM] = {{2, 1, 3}, {3, 2, 2}, {2, 1, 2}, {3, 2, 2}, .saves_input = true},
    [CNN_GROUP_NORM] = {{2, 1, 3}, {3, 2, 3}, {2, 1, 2}, {3, 2, 2}, .saves_input = true},
    [CNN_LAYER_NORM] = {{1, 1, 1}, {3, 2, 2}, {1, 1, 1}, {3, 2, 2}, .saves_input = true},
    [CNN_ACTIVATION] = {{1, 1, 1}, {1, 2, 1}, {0, 0, 0}, {0, 1, 0}, .saves_output = true},
    [CNN_SMOOTH_ACTIVATION] = {{1, 1, 1}, {2, 1, 1}, {0, 0, 0}, {1, 0, 0}, .saves_input = true},
    [CNN_MAX_POOL] =
        {{1, 1, 1}, {2, 1, 2}, {1, 1, 1}, {1, 1, 1}, .saves_input = true, .mask_bytes = INDEX_BYTES},
    [CNN_AVERAGE_POOL] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {0, 1, 0}, .saves_input = false},
    [CNN_UPSAMPLE] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}, .saves_input = false},
    [CNN_DROPOUT] = {{1, 1, 1}, {1, 1, 1}, {0, 0, 0}, {0, 0, 0}, .mask_bytes = 1},
    [CNN_SCALE] = {{1, 1, 1}, {4, 2, 3}, {0, 0, 0}, {1, 1, 1}, .saves_input = true},
    [CNN_ADD] = {{2, 1, 1}, {0, 0, 0}, {1, 0, 0}, {0, 0, 0}, .saves_input = false},
    [CNN_GATE] = {{1, 1, 1}, {4, 2, 3}, {1, 1, 1}, {1, 1, 1}, .saves_input = true},
    [CNN_CONCAT] = {{0, 2, 1}, {0, 2, 1}, {0, 2, 1}, {0, 0, 0}, .saves_input = false},
};

static double share(const CnnBuilder *cnn, double channels) {
    return ceil(channels / cnn->ranks);
}

static double whole_bytes(const CnnBuilder *cnn, ImageShape shape) {
    return cnn->samples * image_elements(shape) * cnn->builder.element_bytes;
}

static double shard_bytes(const CnnBuilder *cnn, ImageShape shape) {
    shape.channels = (int)share(cnn, shape.channels);
    return whole_bytes(cnn, shape);
}

static double tensor_bytes(const CnnBuilder *cnn, int tensor) {
    return tensor ? shard_bytes(cnn, cnn->spec->operations.items[tensor - 1].out)
                  : whole_bytes(cnn, cnn->spec->input);
}

/* The bytes that keeping a tensor adds: none if it is kept already. */
static double save(CnnBuilder *cnn, int tensor) {
    bool saved = cnn->tensors[tensor].saved;
    cnn->tensors[tensor].saved = true;
    return saved ? 0 : tensor_bytes(cnn, tensor);
}

static void stream(CnnBuilder *cnn, const char *name, Access access, double bytes, int launches) {
    Streaming traffic = {access, bytes, bytes / cnn->builder.element_bytes, .launches = launches,
                         .fused = cnn->fused};
    if (bytes > 0) {
        layer_kernel(&cnn->builder, name, streaming_cost(cnn->builder.device, cnn->tuning, traffic),
                     launches);
    }
}

static Access access_of(CnnKind kind, bool channels_last) {
    switch (kind) {
    case CNN_BATCH_NORM:
    case CNN_GROUP_NORM:
        return channels_last ? ACCESS_NHWC_NORM : ACCESS_NCHW_NORM;
    case CNN_MAX_POOL:
    case CNN_AVERAGE_POOL:
    case CNN_UPSAMPLE:
    case CNN_SCALE:
    case CNN_GATE:
    case CNN_CONCAT:
        return ACCESS_INDEXED;
    default:
        return ACCESS_FLAT;
    }
}

static void communicate(CnnBuilder *cnn, TransferOp op, double bytes) {
    layer_communicate(&cnn->builder, (Operator){.kind = OPERATOR_COLLECTIVE,
                                                .name = transfer_op_names[op],
                                                .axis = AXIS_TENSOR,
                                                .op = op,
                                                .bytes = bytes});
}

static void add_streaming(CnnBuilder *cnn, const CnnOperation *operation, int output) {
    const OperationPasses *work = &streaming[operation->kind];
    double input_bytes = shard_bytes(cnn, operation->in);
    double output_bytes = shard_bytes(cnn, operation->out);
    double mask_bytes = output_bytes / cnn->builder.element_bytes *
                        (cnn->fused ? fmin(1, work->mask_bytes) : work->mask_bytes);
    /* A layer's last result is counted by the next layer, whose checkpoint it is. */
    double saved_bytes = mask_bytes + (work->saves_input ? save(cnn, operation->inputs.items[0]) : 0) +
                         (work->saves_output && output < cnn->end ? save(cnn, output) : 0);
    Access access = access_of(operation->kind, cnn->tensors[output].channels_last);
    layer_entry(&cnn->builder, saved_bytes)->scratch_bytes = input_bytes + output_bytes;
    Passes passes[] = {cnn->fused ? work->fused_forward : work->forward,
                       cnn->fused ? work->fused_backward : work->backward};
    for (int i = 0; i < 1 + cnn->tensors[output].has_gradient; i++) {
        if (operation->kind == CNN_LAYER_NORM) { /* two sums over the channels, in fp32 */
            communicate(cnn, TRANSFER_ALL_REDUCE,
                        8 * cnn->samples * operation->in.height * operation->in.width);
        }
        double bytes = passes[i].input * input_bytes + passes[i].output * output_bytes + mask_bytes;
        stream(cnn, operation->name, access, bytes, passes[i].launches);
        layer_backward(&cnn->builder);
    }
    double parameters = cnn_operation_parameters(operation) / operation->out.channels;
    layer_weights(&cnn->builder, WEIGHTS_DENSE, parameters * share(cnn, operation->out.channels),
                  (int)parameters);
}

/* A convolution or a linear layer, as this rank runs it. */
typedef struct {
    const CnnOperation *operation;
    ConvolutionShape shape;
    bool gathers, scatters;
} Product;

static Product split_product(const CnnBuilder *cnn, const CnnOperation *operation) {
    bool linear = operation->kind == CNN_LINEAR;
    double pixels = (double)operation->in.height * operation->in.width;
    Product product = {
        operation,
        .shape = {cnn->samples * (linear ? 1 : pixels),
                  cnn->samples * operation->out.height * operation->out.width, operation->in.channels,
                  operation->out.channels, operation->groups, linear ? 1 : operation->kernel_height,
                  linear ? 1 : operation->kernel_width, operation->stride, cnn->builder.precision,
                  linear || cnn->tensors[operation->inputs.items[0]].channels_last, .kernel_depth = 1},
    };
    ConvolutionShape *shape = &product.shape;
    if (shape->groups >= cnn->ranks) {
        double groups = share(cnn, shape->groups);
        shape->inputs = shape->inputs / shape->groups * groups;
        shape->outputs = shape->outputs / shape->groups * groups;
        shape->groups = groups;
    } else {
        bool split = operation->inputs.items[0] > 0;
        product.scatters = split && image_elements(operation->out) < image_elements(operation->in);
        product.gathers = split && !product.scatters;
        double *divided = product.scatters ? &shape->inputs : &shape->outputs;
        *divided = share(cnn, *divided / shape->groups) * shape->groups;
    }
    shape->inputs *= linear ? pixels : 1;
    return product;
}

static void multiply(CnnBuilder *cnn, const Product *product, ConvolutionPass pass) {
    static const char *const endings[] = {"", ".input_gradient", ".weight_gradient"};
    LayerBuilder *builder = &cnn->builder;
    const ConvolutionShape *shape = &product->shape;
    const char *name = arena_format(builder->arena, "%s%s", product->operation->name, endings[pass]);
    if (product->operation->kind == CNN_LINEAR) {
        const double sizes[][3] = {{shape->output_pixels, shape->outputs, shape->inputs},
                                   {shape->output_pixels, shape->inputs, shape->outputs},
                                   {shape->outputs, shape->inputs, shape->output_pixels}};
        layer_matmul(builder, name,
                     (MatmulShape){1, sizes[pass][0], sizes[pass][1], sizes[pass][2], builder->precision,
                                   .transposed = pass == CONVOLUTION_WEIGHT_GRADIENT});
        return;
    }
    ConvolutionCost cost = convolution_cost(builder->device, cnn->tuning, *shape, pass);
    if (cost.transposes.seconds > 0) {
        layer_kernel(builder, "transpose", cost.transposes, 2);
    }
    layer_kernel(builder, name, cost.product, 1);
}

static void add_product(CnnBuilder *cnn, const CnnOperation *operation) {
    LayerBuilder *builder = &cnn->builder;
    Product product = split_product(cnn, operation);
    int input = operation->inputs.items[0];
    double input_bytes = shard_bytes(cnn, operation->in) * (product.gathers ? cnn->ranks : 1);
    double output_bytes = shard_bytes(cnn, operation->out);
    double sums_bytes = output_bytes * (product.scatters ? cnn->ranks : 1);
    LayerEntry *entry = layer_entry(builder, product.gathers ? input_bytes : save(cnn, input));
    entry->saves_only_inputs = true;
    entry->scratch_bytes = input_bytes + sums_bytes;
    /* With at most an activation after it, the result is the next layer's checkpoint already. */
    bool ends_layer = operation - cnn->spec->operations.items + 2 >= cnn->end;
    entry->kept_bytes = builder->products++ % 2 == 0 && !ends_layer ? output_bytes : 0;
    if (product.gathers) {
        communicate(cnn, TRANSFER_ALL_GATHER, input_bytes);
    }
    multiply(cnn, &product, CONVOLUTION_FORWARD);
    if (product.scatters) {
        communicate(cnn, TRANSFER_REDUCE_SCATTER, sums_bytes);
    }
    if (operation->bias && operation->kind == CNN_CONVOLUTION && !cnn->fused) {
        stream(cnn, "bias", ACCESS_INDEXED, 2 * output_bytes, 1);
    }

    layer_backward(builder);
    if (product.scatters) {
        communicate(cnn, TRANSFER_ALL_GATHER, sums_bytes);
    }
    if (cnn->tensors[input].has_gradient) {
        multiply(cnn, &product, CONVOLUTION_INPUT_GRADIENT);
        if (product.gathers) {
            communicate(cnn, TRANSFER_REDUCE_SCATTER, input_bytes);
        }
    }
    builder->weight_gradient = true;
    multiply(cnn, &product, CONVOLUTION_WEIGHT_GRADIENT);
    if (operation->bias) {
        stream(cnn, "bias_gradient", ACCESS_INDEXED, output_bytes, 1);
        layer_weights(builder, WEIGHTS_DENSE, share(cnn, operation->out.channels), 1);
    }
    const ConvolutionShape *shape = &product.shape;
    layer_weights(builder, WEIGHTS_DENSE,
                  shape->inputs / shape->groups * shape->outputs * shape->kernel_height * shape->kernel_width,
                  1);
}

static void add_operation(CnnBuilder *cnn, int index) {
    const CnnOperation *operation = &cnn->spec->operations.items[index];
    TensorState *made = &cnn->tensors[index + 1];
    made->has_gradient = cnn_operation_parameters(operation) > 0;
    /* A norm over the channels needs them last, and what follows keeps the order that it is given. */
    made->channels_last = operation->kind == CNN_LAYER_NORM;
    for (int i = 0; i < operation->inputs.count; i++) {
        TensorState *input = &cnn->tensors[operation->inputs.items[i]];
        made->has_gradient |= input->has_gradient;
        made->channels_last |= input->channels_last;
        if (input->readers++ > 0 && input->has_gradient) {
            double bytes = tensor_bytes(cnn, operation->inputs.items[i]);
            layer_entry(&cnn->builder, 0);
            layer_backward(&cnn->builder);
            stream(cnn, "add_gradients", ACCESS_FLAT, (cnn->fused ? 1 : 3) * bytes, !cnn->fused);
        }
    }
    if (operation->kind == CNN_CONVOLUTION || operation->kind == CNN_LINEAR) {
        add_product(cnn, operation);
    } else if (operation->kind != CNN_AVERAGE_POOL || operation->kernel_height ||
               image_elements(operation->in) != image_elements(operation->out)) {
        add_streaming(cnn, operation, index + 1);
    }
}

/* Cross-entropy in fp32, over the whole output. */
static void add_loss(CnnBuilder *cnn, ImageShape output) {
    double bytes = 4 * cnn->samples * image_elements(output);
    LayerEntry *entry = layer_entry(&cnn->builder, bytes);
    entry->pool = POOL_LOGITS;
    entry->scratch_bytes = 2 * bytes;
    communicate(cnn, TRANSFER_ALL_GATHER, whole_bytes(cnn, output));
    stream(cnn, "loss", ACCESS_FLAT, 3 * bytes, cnn->fused ? 1 : 3);
    layer_backward(&cnn->builder);
    stream(cnn, "loss", ACCESS_FLAT, 4 * bytes, cnn->fused ? 1 : 3);
}

static const Layer *build_layer(CnnBuilder *cnn) {
    const CnnOperation *operations = cnn->spec->operations.items;
    int input = cnn->first;
    bool last = cnn->end == cnn->spec->operations.count;
    if (input > 0 && streaming[operations[input - 1].kind].saves_output) {
        layer_entry(&cnn->builder, save(cnn, input));
    }
    for (int index = cnn->first; index < cnn->end; index++) {
        add_operation(cnn, index);
    }
    if (last) {
        add_loss(cnn, operations[cnn->end - 1].out);
    }
    return layer_finish(&cnn->builder, operations[input].layer_name, last ? 0 : tensor_bytes(cnn, input),
                        last ? 0 : tensor_bytes(cnn, cnn->end));
}

Network cnn_blank_network(Arena *arena, const Job *job, const Device **device) {
    /* So much of a CNN's time is memory-bound that a GPU keeps the clock of its benchmarks. */
    Device *cool = arena_copy(arena, *device, 1, sizeof **device);
    cool->efficiency.sustained_clock = 1;
    *device = cool;
    return (Network){
        .uneven = true, .keeps_clock = true, .speed_spread = job->stack.tuning.convolution.autotuning_spread};
}

Network cnn_network(Arena *arena, const Job *job, const Device *device, BatchShape batch) {
    const CnnSpec *spec = &job->model.cnn;
    CnnBuilder cnn = {.spec = spec,
                      .tuning = &job->stack.tuning.convolution,
                      .tensors = ARENA_NEW(arena, TensorState, spec->operations.count + 1),
                      .samples = batch.sequences,
                      .ranks = job->parallel.tensor,
                      .fused = job->software.compile};
    cnn.tensors[0].channels_last = job->software.layout == LAYOUT_NHWC || cnn_layout_is_chosen(job);
    Network network = cnn_blank_network(arena, job, &device);
    while (cnn.end < spec->operations.count) {
        cnn.first = cnn.end++;
        while (cnn.end < spec->operations.count && !spec->operations.items[cnn.end].layer_name) {
            cnn.end++;
        }
        cnn.builder = layer_begin(arena, job, device, batch);
        ARRAY_PUSH(arena, &network.layers, build_layer(&cnn));
    }
    return network;
}
