/* State-space and linear-attention mixers, as their fused kernels run them.
 *
 * A long input is cut into chunks. Tokens meet as in attention inside a chunk, and through the state between
 * chunks (Dao and Gu 2024, arXiv 2405.21060, section 6; Yang et al. 2024, arXiv 2412.06464, section 3). */
#include "models/workloads/mixer.h"

/* The defaults of mamba-ssm and flash-linear-attention. */
#define MAMBA2_CHUNK_TOKENS 256
#define LINEAR_CHUNK_TOKENS 64
/* For each value of Mamba's state and each token, as Gu and Dao count them. */
#define SCAN_FLOPS 9
#define STATE_BYTES 4

typedef struct {
    LayerBuilder *builder;
    const Shard *shard;
    RecurrenceShape shape;
    double chunk;  /* tokens */
    double chunks; /* in all of this rank's tokens */
} Scan;

/* One of the products of each chunk. */
typedef struct {
    const char *name;
    double copies, m, n, k;
    bool rerun; /* the backward pass makes its result again, which was too large to save */
} ChunkProduct;

static void multiply(const Scan *scan, ChunkProduct product) {
    LayerBuilder *builder = scan->builder;
    double batch = scan->chunks * product.copies;
    Precision precision = builder->precision;
    const MatmulShape shapes[] = {
        {batch, product.m, product.n, product.k, .precision = precision},
        {batch, product.m, product.k, product.n, .precision = precision},
        {batch, product.k, product.n, product.m, .precision = precision},
    };
    int first = builder->in_backward && !product.rerun, end = builder->in_backward ? COUNT_OF(shapes) : 1;
    for (int i = first; i < end; i++) {
        layer_kernel(builder, product.name, matmul_cost(builder->device, shapes[i]), 1);
    }
}

static void chunked_scan(const Scan *scan) {
    const TransformerSpec *spec = scan->shard->spec;
    double heads = scan->shape.heads, chunk = scan->chunk;
    double key = spec->state_dim, value = ceil(scan->shape.inner / heads);
    bool mamba = spec->recurrence == RECURRENCE_MAMBA2;
    if (spec->recurrence == RECURRENCE_DELTA || spec->recurrence == RECURRENCE_CHANNEL_DELTA) {
        /* The delta rule takes from each value what the state and the chunk's earlier keys predict for it. */
        multiply(scan, (ChunkProduct){"scan.key_overlaps", heads, chunk, chunk, .k = key});
        multiply(scan, (ChunkProduct){"scan.solve", heads, chunk, key + value, chunk, .rerun = true});
        multiply(scan, (ChunkProduct){"scan.predict", heads, chunk, value, key, .rerun = true});
    }
    multiply(scan, (ChunkProduct){"scan.write_state", heads, key, value, chunk, .rerun = true});
    multiply(scan, (ChunkProduct){"scan.scores", mamba ? scan->shape.groups : heads, chunk, chunk, key,
                                  .rerun = true});
    multiply(scan, (ChunkProduct){"scan.read_chunk", heads, chunk, value, .k = chunk});
    multiply(scan, (ChunkProduct){"scan.read_state", heads, chunk, value, .k = key});
    if (mamba) { /* its states go from chunk to chunk in a kernel of their own */
        int passes = scan->builder->in_backward ? 2 : 1;
        layer_stream(scan->builder, "scan.pass_states",
                     passes * 2 * scan->chunks * scan->shape.state * STATE_BYTES, passes);
    }
}

/* Token by token, with the state in registers and no tensor cores. */
static void serial_scan(const Scan *scan, double state_traffic_bytes) {
    LayerBuilder *builder = scan->builder;
    double tokens = scan->shard->tokens, passes = builder->in_backward ? 3 : 1;
    double bytes =
        tokens * (scan->shape.projected + scan->shape.widened + scan->shape.inner) * builder->element_bytes;
    KernelCost cost = memory_cost(builder->device, passes * bytes + state_traffic_bytes);
    cost.flops = passes * tokens * scan->shape.state * SCAN_FLOPS;
    double arithmetic_s = cost.flops / datasheet_flops_per_s(builder->device, PRECISION_FP32);
    cost.memory_bound = cost.seconds / (cost.seconds + arithmetic_s);
    cost.seconds = fmax(cost.seconds, arithmetic_s);
    layer_kernel(builder, "scan", cost, 1);
}

static void run_scan(const Scan *scan) {
    const Shard *shard = scan->shard;
    double carried_bytes =
        scan->builder->batch.generates ? 2 * shard->sequences * scan->shape.state * STATE_BYTES : 0;
    if (shard->spec->recurrence == RECURRENCE_MAMBA || shard->length < 2) {
        serial_scan(scan, carried_bytes);
        return;
    }
    chunked_scan(scan);
    layer_stream(scan->builder, "scan.carry_state", carried_bytes, carried_bytes > 0);
}

static void scan_entry(LayerBuilder *builder, const Shard *shard, RecurrenceShape shape) {
    Recurrence kind = shard->spec->recurrence;
    double chunk = kind == RECURRENCE_MAMBA2 ? MAMBA2_CHUNK_TOKENS : LINEAR_CHUNK_TOKENS;
    Scan scan = {builder, shard, shape, chunk,
                 ceil(shard->tokens / shard->length * ceil(shard->length / chunk))};
    bool delta = kind == RECURRENCE_DELTA || kind == RECURRENCE_CHANNEL_DELTA;
    /* The delta rule's kernels take a query and a key for every head, and save each chunk's solved overlaps.
     */
    double keys = (delta ? shape.heads : shape.groups) * shard->spec->state_dim;
    double inputs = 2 * keys + shape.inner + shape.widened + (delta ? shape.heads * chunk : 0);
    double input_bytes = shard->tokens * inputs * builder->element_bytes;
    if (delta) {
        layer_pointwise(builder,
                        (Pointwise){"unit_keys", shard->tokens * 2 * keys, .forward_bytes = 4,
                                    .backward_bytes = 6, .forward_launches = 2, .backward_launches = 2});
    }
    LayerEntry *entry = layer_entry(builder, input_bytes);
    /* Each chunk's state and its gradient. */
    double states_bytes =
        kind == RECURRENCE_MAMBA
            ? 0
            : scan.chunks * shape.state * (kind == RECURRENCE_MAMBA2 ? STATE_BYTES : builder->element_bytes);
    entry->scratch_bytes = 2 * states_bytes + input_bytes;
    run_scan(&scan);
    layer_backward(builder);
    run_scan(&scan);
}

/* Context parallelism trades a part of the sequence for whole sequences of some heads, as Megatron does. */
static void regroup(LayerBuilder *builder, double elements) {
    Operator exchange = {.kind = OPERATOR_COLLECTIVE,
                         .name = "all_to_all",
                         .axis = AXIS_CONTEXT,
                         .op = TRANSFER_ALL_TO_ALL,
                         .bytes = elements * builder->element_bytes};
    layer_entry(builder, 0);
    layer_communicate(builder, exchange);
    layer_backward(builder);
    layer_communicate(builder, exchange);
}

void mixer_recurrence(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    RecurrenceShape shape = transformer_recurrence(spec, (int)shard->tensor);
    double tokens = shard->tokens;
    layer_linear(builder,
                 (Linear){"mixer_input", tokens, spec->hidden, shape.projected, .split = SPLIT_OUTPUTS});
    regroup(builder, tokens * shape.projected);
    layer_weights(builder, WEIGHTS_DENSE, shape.vectors + shape.normed, 4);
    if (shape.convolved > 0) {
        layer_pointwise(builder, (Pointwise){"short_convolution", tokens * shape.convolved,
                                             .forward_bytes = 4, .backward_bytes = 6, .saved_bytes = 2,
                                             .forward_launches = 1, .backward_launches = 1});
    }
    if (shape.narrowed > 0) {
        layer_linear(builder, (Linear){"mixer_narrow", tokens, shape.inner, shape.narrowed,
                                       .split = SPLIT_INPUTS, .input_saved = true});
    }
    if (shape.widened > 0) {
        layer_linear(builder, (Linear){"mixer_widen", tokens, shape.rank, .outputs = shape.widened});
    }
    if (shape.state > 0) {
        scan_entry(builder, shard, shape);
    }
    /* One kernel gates the heads' output, and normalises it where the model does. */
    layer_pointwise(builder,
                    (Pointwise){"gate_heads", tokens * shape.inner, .forward_bytes = 6, .backward_bytes = 10,
                                .saved_bytes = 4, .forward_launches = 1, .backward_launches = 1});
    regroup(builder, tokens * shape.inner);
    layer_linear(builder, (Linear){"mixer_output", tokens, shape.inner, spec->hidden, .split = SPLIT_INPUTS});
}
