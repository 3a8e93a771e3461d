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
    Tape tape;
    const CnnSpec *spec;
    const ConvolutionTuning *tuning;
    TensorState *tensors;
    double samples, ranks;
    bool fused;
    int first, end; /* the operations of the open layer */
} Builder;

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
} Streaming;

static const Streaming streaming[CNN_KINDS] = {
    /* Statistics, then the result; sums of the gradient, then the gradient. The third launch counts batches.
     */
    [CNN_BATCH_NORM] = {{2, 1, 3}, {3, 2, 2}, {2, 1, 2}, {3, 2, 2}, .saves_input = true},
    [CNN_GROUP_NORM] = {{2, 1, 3}, {3, 2, 3}, {2, 1, 2}, {3, 2, 2}, .saves_input = true},
    [CNN_LAYER_NORM] = {{1, 1, 1}, {3, 2, 2}, {1, 1, 1}, {3, 2, 2}, .saves_input = true},
    [CNN_ACTIVATION] = {{1, 1, 1}, {1, 2, 1}, {0, 0, 0}, {0, 1, 0}, .saves_output = true},
    [CNN_SMOOTH_ACTIVATION] = {{1, 1, 1}, {2, 1, 1}, {0, 0, 0}, {1, 0, 0}, .saves_input = true},
    [CNN_MAX_POOL] = {{1, 1, 1}, {2, 1, 2}, {1, 1, 1}, {1, 1, 1}, true, .mask_bytes = INDEX_BYTES},
    [CNN_AVERAGE_POOL] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {0, 1, 0}, .saves_input = false},
    [CNN_UPSAMPLE] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}, .saves_input = false},
    [CNN_DROPOUT] = {{1, 1, 1}, {1, 1, 1}, {0, 0, 0}, {0, 0, 0}, .mask_bytes = 1},
    [CNN_SCALE] = {{1, 1, 1}, {4, 2, 3}, {0, 0, 0}, {1, 1, 1}, .saves_input = true},
    [CNN_ADD] = {{2, 1, 1}, {0, 0, 0}, {1, 0, 0}, {0, 0, 0}, .saves_input = false},
    [CNN_GATE] = {{1, 1, 1}, {4, 2, 3}, {1, 1, 1}, {1, 1, 1}, .saves_input = true},
    [CNN_CONCAT] = {{0, 2, 1}, {0, 2, 1}, {0, 2, 1}, {0, 0, 0}, .saves_input = false},
};

static double share(const Builder *builder, double channels) {
    return ceil(channels / builder->ranks);
}

static double whole_bytes(const Builder *builder, ImageShape shape) {
    return builder->samples * image_elements(shape) * builder->tape.element_bytes;
}

static double shard_bytes(const Builder *builder, ImageShape shape) {
    shape.channels = (int)share(builder, shape.channels);
    return whole_bytes(builder, shape);
}

static double tensor_bytes(const Builder *builder, int tensor) {
    return tensor ? shard_bytes(builder, builder->spec->operations.items[tensor - 1].out)
                  : whole_bytes(builder, builder->spec->input);
}

/* The bytes that keeping a tensor adds: none if it is kept already. */
static double save(Builder *builder, int tensor) {
    bool saved = builder->tensors[tensor].saved;
    builder->tensors[tensor].saved = true;
    return saved ? 0 : tensor_bytes(builder, tensor);
}

/* How a memory-bound kernel walks its tensors. */
typedef enum {
    ACCESS_FLAT,    /* in wide loads, from one end to the other */
    ACCESS_INDEXED, /* value by value, as pooling and broadcasting do */
    ACCESS_NCHW_NORM,
    ACCESS_NHWC_NORM,
} Access;

/* With no launches, the bytes are moved by a neighbouring kernel. */
static void stream(Builder *builder, const char *name, Access access, double bytes, int launches) {
    const ConvolutionTuning *tuning = builder->tuning;
    const Device *device = builder->tape.device;
    const struct {
        double traffic, steps;
    } eager[] = {
        [ACCESS_FLAT] = {1, 0},
        [ACCESS_INDEXED] = {1, tuning->indexing_steps},
        [ACCESS_NCHW_NORM] = {tuning->nchw_norm_traffic, tuning->nchw_norm_steps},
        [ACCESS_NHWC_NORM] = {tuning->nhwc_norm_traffic, 0},
    };
    if (bytes > 0) {
        KernelCost cost = builder->fused
                              ? image_stream_cost(device, tuning, bytes * tuning->fused_traffic, 0)
                              : image_stream_cost(device, tuning, bytes * eager[access].traffic,
                                                  bytes / builder->tape.element_bytes * eager[access].steps);
        double memory_s = cost.memory_bound * cost.seconds;
        cost.seconds += (launches - 1) * device->efficiency.kernel_floor_s;
        cost.memory_bound = fmin(1, memory_s / cost.seconds);
        tape_kernel(&builder->tape, name, cost, launches);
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

static void communicate(Builder *builder, TransferOp op, double bytes) {
    tape_communicate(&builder->tape, (Operator){.kind = OPERATOR_COLLECTIVE,
                                                .name = transfer_op_names[op],
                                                .axis = AXIS_TENSOR,
                                                .op = op,
                                                .bytes = bytes});
}

static void add_streaming(Builder *builder, const CnnOperation *operation, int output) {
    const Streaming *work = &streaming[operation->kind];
    double input_bytes = shard_bytes(builder, operation->in);
    double output_bytes = shard_bytes(builder, operation->out);
    double mask_bytes = output_bytes / builder->tape.element_bytes *
                        (builder->fused ? fmin(1, work->mask_bytes) : work->mask_bytes);
    /* A layer's last result is counted by the next layer, whose checkpoint it is. */
    double saved_bytes = mask_bytes + (work->saves_input ? save(builder, operation->inputs.items[0]) : 0) +
                         (work->saves_output && output < builder->end ? save(builder, output) : 0);
    Access access = access_of(operation->kind, builder->tensors[output].channels_last);
    tape_entry(&builder->tape, saved_bytes)->scratch_bytes = input_bytes + output_bytes;
    Passes passes[] = {builder->fused ? work->fused_forward : work->forward,
                       builder->fused ? work->fused_backward : work->backward};
    for (int i = 0; i < 1 + builder->tensors[output].has_gradient; i++) {
        if (operation->kind == CNN_LAYER_NORM) { /* two sums over the channels, in fp32 */
            communicate(builder, TRANSFER_ALL_REDUCE,
                        8 * builder->samples * operation->in.height * operation->in.width);
        }
        double bytes = passes[i].input * input_bytes + passes[i].output * output_bytes + mask_bytes;
        stream(builder, operation->name, access, bytes, passes[i].launches);
        tape_turn(&builder->tape);
    }
    double parameters = cnn_operation_parameters(operation) / operation->out.channels;
    tape_weights(&builder->tape, WEIGHTS_DENSE, parameters * share(builder, operation->out.channels),
                 (int)parameters);
}

/* A convolution or a linear layer, as this rank runs it. */
typedef struct {
    const CnnOperation *operation;
    ConvolutionShape shape;
    bool gathers, scatters;
} Product;

static Product split_product(const Builder *builder, const CnnOperation *operation) {
    bool linear = operation->kind == CNN_LINEAR;
    double pixels = (double)operation->in.height * operation->in.width;
    Product product = {
        operation,
        .shape = {builder->samples * (linear ? 1 : pixels),
                  builder->samples * operation->out.height * operation->out.width, operation->in.channels,
                  operation->out.channels, operation->groups, linear ? 1 : operation->kernel_height,
                  linear ? 1 : operation->kernel_width, operation->stride, builder->tape.precision,
                  linear || builder->tensors[operation->inputs.items[0]].channels_last},
    };
    ConvolutionShape *shape = &product.shape;
    if (shape->groups >= builder->ranks) {
        double groups = share(builder, shape->groups);
        shape->inputs = shape->inputs / shape->groups * groups;
        shape->outputs = shape->outputs / shape->groups * groups;
        shape->groups = groups;
    } else {
        bool split = operation->inputs.items[0] > 0;
        product.scatters = split && image_elements(operation->out) < image_elements(operation->in);
        product.gathers = split && !product.scatters;
        double *divided = product.scatters ? &shape->inputs : &shape->outputs;
        *divided = share(builder, *divided / shape->groups) * shape->groups;
    }
    shape->inputs *= linear ? pixels : 1;
    return product;
}

static void multiply(Builder *builder, const Product *product, ConvolutionPass pass) {
    static const char *const endings[] = {"", ".input_gradient", ".weight_gradient"};
    Tape *tape = &builder->tape;
    const ConvolutionShape *shape = &product->shape;
    const char *name = arena_format(tape->arena, "%s%s", product->operation->name, endings[pass]);
    if (product->operation->kind == CNN_LINEAR) {
        const double sizes[][3] = {{shape->output_pixels, shape->outputs, shape->inputs},
                                   {shape->output_pixels, shape->inputs, shape->outputs},
                                   {shape->outputs, shape->inputs, shape->output_pixels}};
        tape_matmul(tape, name,
                    (MatmulShape){1, sizes[pass][0], sizes[pass][1], sizes[pass][2], tape->precision,
                                  .transposed = pass == CONVOLUTION_WEIGHT_GRADIENT});
        return;
    }
    ConvolutionCost cost = convolution_cost(tape->device, builder->tuning, *shape, pass);
    if (cost.transposes.seconds > 0) {
        tape_kernel(tape, "transpose", cost.transposes, 2);
    }
    tape_kernel(tape, name, cost.product, 1);
}

static void add_product(Builder *builder, const CnnOperation *operation) {
    Tape *tape = &builder->tape;
    Product product = split_product(builder, operation);
    int input = operation->inputs.items[0];
    double input_bytes = shard_bytes(builder, operation->in) * (product.gathers ? builder->ranks : 1);
    double output_bytes = shard_bytes(builder, operation->out);
    double sums_bytes = output_bytes * (product.scatters ? builder->ranks : 1);
    TapeEntry *entry = tape_entry(tape, product.gathers ? input_bytes : save(builder, input));
    entry->saves_only_inputs = true;
    entry->scratch_bytes = input_bytes + sums_bytes;
    entry->kept_bytes = tape->products++ % 2 == 0 ? output_bytes : 0;
    if (product.gathers) {
        communicate(builder, TRANSFER_ALL_GATHER, input_bytes);
    }
    multiply(builder, &product, CONVOLUTION_FORWARD);
    if (product.scatters) {
        communicate(builder, TRANSFER_REDUCE_SCATTER, sums_bytes);
    }
    if (operation->bias && operation->kind == CNN_CONVOLUTION && !builder->fused) {
        stream(builder, "bias", ACCESS_INDEXED, 2 * output_bytes, 1);
    }

    tape_turn(tape);
    if (product.scatters) {
        communicate(builder, TRANSFER_ALL_GATHER, sums_bytes);
    }
    if (builder->tensors[input].has_gradient) {
        multiply(builder, &product, CONVOLUTION_INPUT_GRADIENT);
        if (product.gathers) {
            communicate(builder, TRANSFER_REDUCE_SCATTER, input_bytes);
        }
    }
    tape->weight_gradient = true;
    multiply(builder, &product, CONVOLUTION_WEIGHT_GRADIENT);
    if (operation->bias) {
        stream(builder, "bias_gradient", ACCESS_INDEXED, output_bytes, 1);
        tape_weights(tape, WEIGHTS_DENSE, share(builder, operation->out.channels), 1);
    }
    const ConvolutionShape *shape = &product.shape;
    tape_weights(tape, WEIGHTS_DENSE,
                 shape->inputs / shape->groups * shape->outputs * shape->kernel_height * shape->kernel_width,
                 1);
}

static void add_operation(Builder *builder, int index) {
    const CnnOperation *operation = &builder->spec->operations.items[index];
    TensorState *made = &builder->tensors[index + 1];
    made->has_gradient = cnn_operation_parameters(operation) > 0;
    /* A norm over the channels needs them last, and what follows keeps the order that it is given. */
    made->channels_last = operation->kind == CNN_LAYER_NORM;
    for (int i = 0; i < operation->inputs.count; i++) {
        TensorState *input = &builder->tensors[operation->inputs.items[i]];
        made->has_gradient |= input->has_gradient;
        made->channels_last |= input->channels_last;
        if (input->readers++ > 0 && input->has_gradient) {
            double bytes = tensor_bytes(builder, operation->inputs.items[i]);
            tape_entry(&builder->tape, 0);
            tape_turn(&builder->tape);
            stream(builder, "add_gradients", ACCESS_FLAT, (builder->fused ? 1 : 3) * bytes, !builder->fused);
        }
    }
    if (operation->kind == CNN_CONVOLUTION || operation->kind == CNN_LINEAR) {
        add_product(builder, operation);
    } else if (operation->kind != CNN_AVERAGE_POOL || operation->kernel_height ||
               image_elements(operation->in) != image_elements(operation->out)) {
        add_streaming(builder, operation, index + 1);
    }
}

/* Cross-entropy in fp32, over the whole output. */
static void add_loss(Builder *builder, ImageShape output) {
    double bytes = 4 * builder->samples * image_elements(output);
    TapeEntry *entry = tape_entry(&builder->tape, bytes);
    entry->pool = POOL_LOGITS;
    entry->scratch_bytes = 2 * bytes;
    communicate(builder, TRANSFER_ALL_GATHER, whole_bytes(builder, output));
    stream(builder, "loss", ACCESS_FLAT, 3 * bytes, builder->fused ? 1 : 3);
    tape_turn(&builder->tape);
    stream(builder, "loss", ACCESS_FLAT, 4 * bytes, builder->fused ? 1 : 3);
}

static const Layer *build_layer(Builder *builder) {
    const CnnOperation *operations = builder->spec->operations.items;
    int input = builder->first;
    bool last = builder->end == builder->spec->operations.count;
    if (input > 0 && streaming[operations[input - 1].kind].saves_output) {
        tape_entry(&builder->tape, save(builder, input));
    }
    for (int index = builder->first; index < builder->end; index++) {
        add_operation(builder, index);
    }
    if (last) {
        add_loss(builder, operations[builder->end - 1].out);
    }
    return tape_finish(&builder->tape, operations[input].layer_name, last ? 0 : tensor_bytes(builder, input),
                       last ? 0 : tensor_bytes(builder, builder->end));
}

Network cnn_network(Arena *arena, const Job *job, const Device *device) {
    const CnnSpec *spec = &job->model.cnn;
    Builder builder = {.spec = spec,
                       .tuning = &job->stack.tuning.convolution,
                       .tensors = ARENA_NEW(arena, TensorState, spec->operations.count + 1),
                       .samples = job->training.micro_batch,
                       .ranks = job->parallel.tensor,
                       .fused = job->software.compile};
    builder.tensors[0].channels_last = job->software.layout == LAYOUT_NHWC || cnn_layout_is_chosen(job);
    /* So much of a CNN's time is memory-bound that a GPU keeps the clock of its benchmarks. */
    Device *cool = arena_copy(arena, device, 1, sizeof *device);
    cool->efficiency.sustained_clock = 1;
    Network network = {
        .uneven = true, .keeps_clock = true, .speed_spread = builder.tuning->autotuning_spread};
    while (builder.end < spec->operations.count) {
        builder.first = builder.end++;
        while (builder.end < spec->operations.count && !spec->operations.items[builder.end].layer_name) {
            builder.end++;
        }
        builder.tape = tape_new(arena, job, cool);
        ARRAY_PUSH(arena, &network.layers, build_layer(&builder));
    }
    return network;
}
