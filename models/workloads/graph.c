#include "models/workloads/graph.h"

#include <math.h>

#include "models/workloads/cnn.h"
#include "models/workloads/layer_builder.h"

#define MOST_LAUNCHES 1e6
#define FP8_ALIGNMENT 16 /* torchao converts only the linear layers whose sides are multiples of this */

typedef struct {
    LayerBuilder builder;
    const ConvolutionTuning *tuning;
    double samples;
    bool fused, channels_last, in_block;
    const char *label; /* of the open call */
    double times;      /* that the open step runs */
    bool narrow;       /* its products are in FP8 */
    bool streamed;     /* the last kernel was memory-bound, so a compiler can add to it */
} Player;

typedef struct {
    double at[CONV_SIZES];
} Sizes;
_Static_assert((int)CONV_SIZES >= (int)ATTEND_SIZES, "a convolution has the most sizes");

static Sizes sizes_of(const Player *player, const RecordedOperator *what) {
    Sizes sizes = {{0}};
    for (int i = 0; i < what->size_count; i++) {
        sizes.at[i] = fmin(ceil(amount_at(what->sizes[i], player->samples)), RECORDING_LIMIT_NUMBER);
    }
    return sizes;
}

static void launch(Player *player, const char *name, KernelCost cost, int launches) {
    cost.seconds *= player->times;
    cost.flops *= player->times;
    cost.bytes *= player->times;
    layer_kernel(&player->builder, name, cost, (int)fmin(MOST_LAUNCHES, ceil(launches * player->times)));
    player->streamed = false;
}

/* Beside 16-bit products, PyTorch gives fp32 convolutions the tensor cores by default, and not matrices. */
static Precision precision_of(const Player *player, double width, bool convolves) {
    Precision own = player->builder.precision;
    if (player->builder.element_bytes == 4) {
        return width == 4 ? own : PRECISION_BF16;
    }
    return width < 4 ? own : convolves ? PRECISION_TF32 : PRECISION_FP32;
}

static void stream(Player *player, Streaming traffic) {
    traffic.fused = player->fused;
    if (traffic.bytes > 0) {
        launch(player, player->label, streaming_cost(player->builder.device, player->tuning, traffic),
               traffic.launches);
        player->streamed = true;
    }
}

/* The passes over its tensors and the launches of each kind of memory-bound operator, forward and backward. A
 * norm reads its input for the statistics and again for the result, and so with the gradient. */
static const struct {
    Access access;
    double passes[2];
    int launches[2];
} streaming[RECORDED_KINDS] = {
    [RECORDED_ELEMENTWISE] = {ACCESS_FLAT, {1, 1}, {1, 1}},
    [RECORDED_STRIDED] = {ACCESS_STRIDED, {1, 1}, {1, 1}},
    [RECORDED_INDEXED] = {ACCESS_INDEXED, {1, 1}, {1, 1}},
    [RECORDED_REDUCTION] = {ACCESS_INDEXED, {1, 1}, {1, 1}},
    [RECORDED_BATCH_NORM] = {ACCESS_NCHW_NORM, {3.0 / 2, 5.0 / 3}, {2, 2}},
    [RECORDED_GROUP_NORM] = {ACCESS_INDEXED, {3.0 / 2, 5.0 / 3}, {3, 4}},
    [RECORDED_LAYER_NORM] = {ACCESS_INDEXED, {1, 5.0 / 3}, {1, 2}},
    [RECORDED_SOFTMAX] = {ACCESS_INDEXED, {1, 1}, {1, 1}},
    [RECORDED_UNKNOWN] = {ACCESS_FLAT, {1, 1}, {1, 1}},
};

static void add_traffic(Player *player, RecordedKind kind, const double *size) {
    int pass = player->builder.in_backward;
    Streaming traffic = {
        streaming[kind].access,
        streaming[kind].passes[pass] * size[player->fused ? TRAFFIC_FUSED_BYTES : TRAFFIC_BYTES],
        streaming[kind].passes[pass] * size[TRAFFIC_VALUES], .launches = streaming[kind].launches[pass]};
    if (kind == RECORDED_BATCH_NORM && (player->channels_last || size[TRAFFIC_ROWS] == 0)) {
        traffic.access = ACCESS_NHWC_NORM;
    }
    if (player->fused && player->streamed && (kind == RECORDED_ELEMENTWISE || kind == RECORDED_STRIDED)) {
        traffic.launches = 0;
    }
    stream(player, traffic);
}

static void multiply(Player *player, MatmulShape shape) {
    KernelCost cost = matmul_cost(player->builder.device, shape);
    cost.seconds *= player->builder.job->stack.tuning.matmul_time;
    launch(player, player->label, cost, 1);
}

static void cast_to_fp8(Player *player, double values) {
    launch(player, "cast",
           memory_cost(player->builder.device, values * player->builder.kernels->fp8_cast_bytes), 1);
}

static void add_matmul(Player *player, const double *size, bool is_first) {
    MatmulShape shape = {size[MATMUL_BATCH],
                         size[MATMUL_M],
                         size[MATMUL_N],
                         size[MATMUL_K],
                         precision_of(player, size[MATMUL_WIDTH], false),
                         .transposed = size[MATMUL_TRANSPOSED] > 0};
    if (player->narrow) {
        /* Each pass casts the tensor that it is given, and the weights. */
        bool casts_weights = !player->builder.job->stack.tuning.caches_fp8_weights;
        if (is_first) {
            cast_to_fp8(player, shape.batch * shape.k * (shape.m + casts_weights * shape.n));
        }
        shape.precision = PRECISION_FP8;
        shape.transposed = false;
    }
    multiply(player, shape);
}

static void add_convolution(Player *player, const double *size) {
    ConvolutionShape shape = {
        .input_pixels = fmax(1, size[CONV_INPUT_PIXELS]),
        .output_pixels = fmax(1, size[CONV_OUTPUT_PIXELS]),
        .inputs = size[CONV_INPUTS],
        .outputs = size[CONV_OUTPUTS],
        .groups = size[CONV_GROUPS],
        .kernel_depth = (int)size[CONV_KERNEL_DEPTH],
        .kernel_height = (int)size[CONV_KERNEL_HEIGHT],
        .kernel_width = (int)size[CONV_KERNEL_WIDTH],
        .stride = (int)size[CONV_STRIDE],
        .precision = precision_of(player, size[CONV_WIDTH], true),
        .channels_last = player->channels_last || size[CONV_CHANNELS_LAST] > 0,
        .transposed = size[CONV_TRANSPOSED] > 0,
    };
    ConvolutionCost cost =
        convolution_cost(player->builder.device, player->tuning, shape, (ConvolutionPass)size[CONV_PASS]);
    if (cost.transposes.seconds > 0) {
        launch(player, "transpose", cost.transposes, 2);
    }
    launch(player, player->label, cost.product, 1);
}

static AttentionShape attention_of(const Player *player, const double *size) {
    const LayerBuilder *builder = &player->builder;
    AttentionKernel wanted = builder->job->software.attention, newest = attention_newest(builder->device);
    /* FlashAttention takes neither a mask nor fp32, which go to the kernel that came from xFormers. */
    if (newest > ATTENTION_FLASH1 && (size[ATTEND_MASKED] > 0 || size[ATTEND_WIDTH] == 4)) {
        newest = ATTENTION_FLASH1;
    }
    return (AttentionShape){
        .kernel = wanted < newest ? wanted : newest,
        .precision = precision_of(player, size[ATTEND_WIDTH], false),
        .batch = size[ATTEND_BATCH],
        .heads = size[ATTEND_HEADS],
        .kv_heads = size[ATTEND_KV_HEADS],
        .queries = size[ATTEND_QUERIES],
        .keys = size[ATTEND_KEYS],
        .head_dim = size[ATTEND_HEAD_DIM],
        .value_dim = size[ATTEND_VALUE_DIM],
        .causal = size[ATTEND_CAUSAL] > 0,
        .dropout = size[ATTEND_DROPOUT] > 0,
        .backward = builder->in_backward,
    };
}

static double scores_of(const AttentionShape *shape) {
    return shape->batch * shape->heads * shape->queries * shape->keys;
}

/* Between the two products, eager code masks the scores, takes their softmax in fp32, drops some and narrows
 * the rest. Backward, the softmax is two kernels. */
static void stream_scores(Player *player, const AttentionShape *shape, const double *size) {
    double scores = scores_of(shape), width = size[ATTEND_WIDTH];
    if (player->builder.kernels->fused_softmax) {
        stream(player, (Streaming){ACCESS_FLAT, scores * ((2 + shape->backward) * width + shape->dropout),
                                   .launches = 1});
        return;
    }
    if (shape->backward ? size[ATTEND_MASKED] > 0 : size[ATTEND_MASKED] > 0 || shape->causal) {
        double values = scores * (shape->backward ? 1 : 2);
        stream(player, (Streaming){ACCESS_STRIDED, values * width, values, .launches = 1});
    }
    double bytes =
        (shape->backward ? 20 + width : width + 4) + 9 * shape->dropout + (width < 4 ? 4 + width : 0);
    stream(player, (Streaming){ACCESS_FLAT, scores * bytes,
                               .launches = 1 + shape->backward + shape->dropout + (width < 4)});
}

static void add_unfused_attention(Player *player, const AttentionShape *shape, const double *size) {
    double batch = shape->batch * shape->heads, queries = shape->queries, keys = shape->keys;
    /* Each operand is copied into the order that a batched product needs, and the result back out of it. */
    double values = 2 * batch * (queries + keys) * (shape->head_dim + shape->value_dim);
    stream(player, (Streaming){ACCESS_STRIDED, values * size[ATTEND_WIDTH], values, .launches = 5});
    const double sides[] = {shape->head_dim, shape->value_dim};
    multiply(player,
             (MatmulShape){batch, queries, keys, sides[shape->backward], .precision = shape->precision});
    stream_scores(player, shape, size);
    multiply(player,
             (MatmulShape){batch, queries, sides[!shape->backward], keys, .precision = shape->precision});
    for (int i = 0; shape->backward && i < COUNT_OF(sides); i++) {
        multiply(player, (MatmulShape){batch, keys, sides[i], queries, shape->precision, .transposed = true});
    }
}

static void add_attention(Player *player, const double *size) {
    AttentionShape shape = attention_of(player, size);
    if (shape.kernel == ATTENTION_UNFUSED) {
        add_unfused_attention(player, &shape, size);
    } else {
        launch(player, player->label, attention_cost(player->builder.device, shape), shape.backward ? 3 : 1);
    }
}

static void add_calls(Player *player, const RecordedCalls *calls) {
    for (int i = 0; i < calls->count; i++) {
        const RecordedOperator *what = calls->items[i].what;
        Sizes sizes = sizes_of(player, what);
        player->label = calls->items[i].label;
        if (what->kind == RECORDED_LINEAR || what->kind == RECORDED_MATMUL) {
            add_matmul(player, sizes.at, i == 0);
        } else if (what->kind == RECORDED_CONVOLUTION) {
            add_convolution(player, sizes.at);
        } else if (what->kind == RECORDED_ATTENTION) {
            add_attention(player, sizes.at);
        } else if (what->kind == RECORDED_SYNC) {
            launch(player, player->label, memory_cost(player->builder.device, 0), 1);
            layer_communicate(&player->builder,
                              (Operator){.kind = OPERATOR_HOST_SYNC, .name = player->label});
        } else {
            add_traffic(player, what->kind, sizes.at);
        }
    }
}

/* Attention has an entry apart from its operands', since selective recomputation keeps those. */
static void open_attention(Player *player, const double *size) {
    AttentionShape shape = attention_of(player, size);
    double width = size[ATTEND_WIDTH], scores = scores_of(&shape) * player->times;
    LayerEntry *entry = layer_entry(&player->builder, 0);
    entry->attention_core = true;
    if (shape.kernel != ATTENTION_UNFUSED) {
        entry->kept_bytes =
            player->times * shape.batch * shape.heads * shape.queries * shape.value_dim * width;
    } else if (player->builder.kernels->fused_softmax) {
        entry->saved_bytes = scores * (width + shape.dropout * (1 + width));
        entry->scratch_bytes = 2 * scores * width;
    } else {
        entry->saved_bytes = scores * (4 + shape.dropout + (shape.dropout || width < 4 ? width : 0));
        entry->scratch_bytes = 2 * scores * 4;
    }
    entry->forward_scratch_bytes = entry->scratch_bytes / 2;
}

static void open_product(Player *player, LayerEntry *entry, RecordedKind kind, const double *size) {
    LayerBuilder *builder = &player->builder;
    bool linear = kind == RECORDED_LINEAR;
    double results = linear ? size[MATMUL_BATCH] * size[MATMUL_M] * size[MATMUL_N] * size[MATMUL_WIDTH]
                            : size[CONV_OUTPUT_PIXELS] * size[CONV_OUTPUTS] * size[CONV_WIDTH];
    entry->kept_bytes = builder->products++ % 2 == 0 ? results * player->times : 0;
    entry->saves_only_inputs = true;
    player->narrow = linear && player->in_block && builder->job->training.precision == PRECISION_FP8 &&
                     size[MATMUL_WIDTH] < 4 && fmod(size[MATMUL_N], FP8_ALIGNMENT) == 0 &&
                     fmod(size[MATMUL_K], FP8_ALIGNMENT) == 0;
    if (player->narrow) { /* it keeps its input as it was cast */
        entry->saved_bytes /= 2;
        builder->layer.fp8_parameters += size[MATMUL_BATCH] * size[MATMUL_N] * size[MATMUL_K];
    }
}

static void add_step(Player *player, const RecordedStep *step) {
    player->times = amount_at(step->times, player->samples);
    player->narrow = false;
    Amount saved = player->fused ? step->fused_saved_bytes : step->saved_bytes;
    LayerEntry *entry = layer_entry(&player->builder, player->times * amount_at(saved, player->samples));
    if (step->forward.count > 0 && step->backward.count > 0) {
        const RecordedOperator *first = step->forward.items[0].what;
        Sizes sizes = sizes_of(player, first);
        if (first->kind == RECORDED_ATTENTION) {
            open_attention(player, sizes.at);
        } else if (first->kind == RECORDED_LINEAR || first->kind == RECORDED_CONVOLUTION) {
            open_product(player, entry, first->kind, sizes.at);
        }
    }
    bool streamed = player->streamed;
    add_calls(player, &step->forward);
    bool streamed_after = player->streamed;
    layer_backward(&player->builder);
    player->streamed = streamed;
    add_calls(player, &step->backward);
    player->streamed = streamed_after;
}

static const Layer *build_layer(Player *player, const RecordedLayer *recorded) {
    LayerBuilder *builder = &player->builder;
    double checkpoint_bytes = amount_at(recorded->checkpoint_bytes, player->samples);
    player->in_block = checkpoint_bytes > 0;
    for (int i = 0; i < recorded->steps.count; i++) {
        add_step(player, &recorded->steps.items[i]);
    }
    /* Its working memory is counted from the moment at which it holds all that it saves. */
    LayerEntry *turn = layer_entry(builder, 0);
    turn->forward_scratch_bytes = amount_at(recorded->forward_bytes, player->samples);
    turn->scratch_bytes = amount_at(recorded->backward_bytes, player->samples);
    layer_weights(builder, WEIGHTS_DENSE, recorded->trained, recorded->trained_tensors);
    builder->layer.weights[WEIGHTS_DENSE].frozen_bytes = recorded->frozen_bytes;
    builder->layer.frozen_tensors = recorded->frozen_tensors;
    builder->layer.largest_parameters = recorded->largest_tensor;
    builder->layer.looked_up = recorded->looked_up;
    return layer_finish(builder, recorded->name, checkpoint_bytes, 0);
}

Network graph_network(Arena *arena, const Job *job, const Device *device, BatchShape batch) {
    const Recording *recording = job->model.captured.recording;
    const RecordedPass *pass = &recording->passes[captured_mode(job)];
    Player player = {.tuning = &job->stack.tuning.convolution,
                     .samples = batch.sequences,
                     .fused = job->software.compile,
                     .channels_last = job->software.layout == LAYOUT_NHWC || cnn_layout_is_chosen(job)};
    Network network = {.uneven = true};
    if (recording->convolution_flops > recording->forward_flops / 2) {
        network = cnn_blank_network(arena, job, &device);
    }
    /* With ends, FSDP wraps each layer by itself, and does not wait for a bucket of trained weights. */
    network.has_ends = pass->order.count > 2 && (!network.keeps_clock || recording->has_frozen);
    const Layer **built = ARENA_NEW(arena, const Layer *, pass->layers.count);
    for (int i = 0; i < pass->order.count; i++) {
        int index = pass->order.items[i];
        if (!built[index]) {
            player.builder = layer_begin(arena, job, device, batch);
            player.streamed = false;
            built[index] = build_layer(&player, &pass->layers.items[index]);
        }
        ARRAY_PUSH(arena, &network.layers, built[index]);
    }
    return network;
}
