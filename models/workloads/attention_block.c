/* From a layer's normalised input to the attention block's output, with context parallelism. */
#include "models/workloads/transformer_parts.h"

/* A fused softmax keeps a row in one warp's registers, and longer rows leave few warps running. */
#define KEYS_IN_ONE_WARP 1024

static double local_heads(const Shard *shard) {
    return shard_of(shard, shard->spec->heads);
}

/* With more ranks than key-value heads, each rank keeps a copy of one. */
static double local_kv_heads(const Shard *shard) {
    return shard->spec->kv_rank ? local_heads(shard) : shard_of(shard, shard->spec->kv_heads);
}

static void latent_projections(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double heads = local_heads(shard);
    layer_linear(builder, (Linear){"kv_down", shard->outer_tokens, spec->hidden,
                                   spec->kv_rank + spec->rope_dim, .bias = spec->qkv_bias});
    if (spec->q_rank) {
        layer_linear(builder, (Linear){"q_down", shard->outer_tokens, spec->hidden, spec->q_rank,
                                       .bias = spec->qkv_bias, .shares_input = true});
        transformer_norm(builder, shard, "q_norm", shard->outer_tokens, spec->q_rank);
    }
    layer_linear(builder, (Linear){"q_up", shard->tokens, spec->q_rank ? spec->q_rank : spec->hidden,
                                   heads * spec->head_dim, .split = SPLIT_OUTPUTS});
    transformer_norm(builder, shard, "kv_norm", shard->outer_tokens, spec->kv_rank);
    layer_linear(builder, (Linear){"kv_up", shard->tokens, spec->kv_rank,
                                   heads * (spec->head_dim - spec->rope_dim + spec->value_dim),
                                   .split = SPLIT_OUTPUTS});
    layer_pointwise(builder,
                    (Pointwise){"join_heads", shard->tokens * heads * 2 * spec->head_dim, .forward_bytes = 4,
                                .backward_bytes = 4, .forward_launches = 2, .backward_launches = 2});
}

static void projections(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double queries = local_heads(shard) * spec->head_dim;
    double keys = local_kv_heads(shard) * spec->head_dim, values = local_kv_heads(shard) * spec->value_dim;
    Linear first = {"qkv",
                    shard->tokens,
                    spec->hidden,
                    queries + keys + values,
                    .split = SPLIT_OUTPUTS,
                    .bias = spec->qkv_bias};
    /* Models of the GPT family define the three as one matrix, whatever the stack. */
    if (builder->job->stack.tuning.fused_projections || !activation_is_gated(spec->activation)) {
        layer_linear(builder, first);
        layer_pointwise(builder, (Pointwise){"split_qkv", shard->tokens * first.outputs,
                                             .backward_bytes = builder->job->software.compile ? 0 : 4,
                                             .backward_launches = !builder->job->software.compile});
        return;
    }
    first.name = "query";
    first.outputs = queries;
    layer_linear(builder, first);
    layer_linear(builder, (Linear){"key", shard->tokens, spec->hidden, keys, .bias = spec->qkv_bias,
                                   .shares_input = true});
    layer_linear(builder, (Linear){"value", shard->tokens, spec->hidden, values, .bias = spec->qkv_bias,
                                   .shares_input = true});
}

static void prepare_heads(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double rows = shard->tokens * (local_heads(shard) + local_kv_heads(shard));
    if (spec->qk_norm) {
        transformer_norm(builder, shard, "query_norm", shard->tokens * local_heads(shard), spec->head_dim);
        transformer_norm(builder, shard, "key_norm", shard->tokens * local_kv_heads(shard), spec->head_dim);
    }
    if (spec->positions == POSITIONS_ROTARY) {
        double elements = rows * (spec->kv_rank ? spec->rope_dim : spec->head_dim);
        layer_pointwise(builder,
                        builder->kernels->fused_rotary
                            ? (Pointwise){"rotary", elements, .forward_bytes = 4, .backward_bytes = 4,
                                          .forward_launches = 2, .backward_launches = 2}
                            : (Pointwise){"rotary", elements, .forward_bytes = 20, .backward_bytes = 28,
                                          .forward_launches = 10, .backward_launches = 14});
    }
    double values = shard->tokens * local_kv_heads(shard) * spec->value_dim;
    layer_entry(builder, (rows * spec->head_dim + values) * builder->element_bytes);
    if (builder->batch.generates) {
        double keys = shard->tokens * local_kv_heads(shard) * spec->head_dim;
        layer_stream(builder, "cache_keys", 2 * (keys + values) * builder->element_bytes, 1);
    }
}

/* The bytes that each score costs between the two products, and the kernels that move them. */
static Pointwise score_work(const LayerBuilder *builder, const AttentionShape *shape) {
    double matrices = shape->batch * shape->heads;
    bool refused = builder->job->stack.tuning.softmax_needs_four_heads && fmod(matrices, 4) != 0;
    Pointwise work = {"softmax",
                      .forward_bytes = 28,
                      .backward_bytes = 28,
                      .saved_bytes = 6,
                      .forward_launches = 5,
                      .backward_launches = 4}; /* scaled, masked and normalised in fp32 */
    if (builder->kernels->fused_softmax && !refused) {
        double traffic = shape->keys > KEYS_IN_ONE_WARP ? builder->job->stack.tuning.long_softmax_traffic : 1;
        work = (Pointwise){"softmax",        .forward_bytes = 4 * traffic, .backward_bytes = 6 * traffic,
                           .saved_bytes = 2, .forward_launches = 1,        .backward_launches = 1};
    }
    if (refused) {
        /* The fallback also builds its mask and a softmax module in every call. */
        work.forward_launches += 8;
    }
    work.elements = matrices * shape->queries * shape->keys;
    if (shape->dropout) {
        work.forward_bytes += 5;
        work.backward_bytes += 5;
        work.saved_bytes = work.saved_bytes > 2 ? work.saved_bytes + 1 : 5;
        work.forward_launches++;
        work.backward_launches++;
    }
    return work;
}

static void unfused_attention(LayerBuilder *builder, AttentionShape shape) {
    double batch = shape.batch * shape.heads, scale = builder->element_bytes / 2;
    Pointwise scores = score_work(builder, &shape);
    double output_bytes = batch * shape.queries * shape.value_dim * builder->element_bytes;
    if (!shape.backward) {
        layer_matmul(
            builder, "scores",
            (MatmulShape){batch, shape.queries, shape.keys, shape.head_dim, .precision = shape.precision});
        layer_stream(builder, "softmax", scores.elements * scores.forward_bytes * scale,
                     scores.forward_launches);
        layer_matmul(
            builder, "context",
            (MatmulShape){batch, shape.queries, shape.value_dim, shape.keys, .precision = shape.precision});
        layer_stream(builder, "merge_heads", 2 * output_bytes, 1);
        return;
    }
    layer_stream(builder, "merge_heads", 2 * output_bytes, 1);
    layer_matmul(builder, "context.value_gradient",
                 (MatmulShape){batch, shape.keys, shape.value_dim, shape.queries, shape.precision,
                               .transposed = true});
    layer_matmul(
        builder, "context.score_gradient",
        (MatmulShape){batch, shape.queries, shape.keys, shape.value_dim, .precision = shape.precision});
    layer_stream(builder, "softmax", scores.elements * scores.backward_bytes * scale,
                 scores.backward_launches);
    layer_matmul(
        builder, "scores.query_gradient",
        (MatmulShape){batch, shape.queries, shape.head_dim, shape.keys, .precision = shape.precision});
    layer_matmul(
        builder, "scores.key_gradient",
        (MatmulShape){batch, shape.keys, shape.head_dim, shape.queries, shape.precision, .transposed = true});
    layer_stream(builder, "scale_gradients",
                 4 * batch * shape.queries * shape.head_dim * builder->element_bytes, 2);
}

static void attend(LayerBuilder *builder, AttentionShape shape) {
    if (builder->batch.served) {
        layer_served(builder, (Operator){.name = "attention",
                                         .attention = arena_copy(builder->arena, &shape, 1, sizeof shape)});
    } else if (shape.kernel == ATTENTION_UNFUSED) {
        unfused_attention(builder, shape);
    } else {
        layer_kernel(builder, "attention", attention_cost(builder->device, shape), shape.backward ? 3 : 1);
    }
}

/* Keys and values go round the ring while the last block is attended to. Each rank holds an early and a late
 * part of the sequence, so under a causal mask every later block is half visible. */
static void attend_round_ring(LayerBuilder *builder, AttentionShape shape) {
    int ranks = builder->job->parallel.context;
    shape.queries /= ranks;
    shape.keys /= ranks;
    double block_bytes = shape.batch * shape.keys * shape.kv_heads * (shape.head_dim + shape.value_dim) *
                         builder->element_bytes;
    double output_bytes =
        shape.batch * shape.queries * shape.heads * shape.value_dim * builder->element_bytes;
    Operator pass = {.kind = OPERATOR_START,
                     .name = "pass_keys",
                     .axis = AXIS_CONTEXT,
                     .op = TRANSFER_SEND_RECV,
                     .bytes = block_bytes * (shape.backward ? 2 : 1)};
    AttentionShape later = shape;
    later.causal = false;
    later.keys = shape.causal ? ceil(shape.keys / 2) : shape.keys;
    /* Under a window, the blocks beyond it are passed on unseen. */
    double visible = shape.window > 0 ? ceil(shape.window / shape.keys) : ranks;
    for (int turn = 0; turn < ranks; turn++) {
        bool passes = turn + 1 < ranks || shape.backward;
        if (passes) {
            layer_communicate(builder, pass);
        }
        if (turn <= visible) {
            attend(builder, turn == 0 ? shape : later);
            layer_stream(builder, "merge_blocks", 3 * output_bytes, turn == 0 ? 0 : 3);
        }
        if (passes) {
            layer_communicate(builder, (Operator){.kind = OPERATOR_JOIN, .axis = AXIS_CONTEXT});
        }
    }
}

/* An all-to-all trades a rank's part of the sequence for whole sequences of some of its heads, and back. */
static void attend_by_heads(LayerBuilder *builder, AttentionShape shape) {
    int ranks = builder->job->parallel.context;
    shape.heads = ceil(shape.heads / ranks);
    shape.kv_heads = ceil(shape.kv_heads / ranks);
    double rows_bytes = shape.batch * shape.queries * builder->element_bytes;
    double inputs_bytes =
        rows_bytes * (shape.heads * shape.head_dim + shape.kv_heads * (shape.head_dim + shape.value_dim));
    double output_bytes = rows_bytes * shape.heads * shape.value_dim;
    for (int side = 0; side < 2; side++) {
        double bytes = (side == 0) == shape.backward ? output_bytes : inputs_bytes;
        layer_stream(builder, "regroup_heads", 4 * bytes, 2);
        layer_communicate(builder, (Operator){.kind = OPERATOR_COLLECTIVE,
                                              .name = "all_to_all",
                                              .axis = AXIS_CONTEXT,
                                              .op = TRANSFER_ALL_TO_ALL,
                                              .bytes = bytes});
        if (side == 0) {
            attend(builder, shape);
        }
    }
}

static void core(LayerBuilder *builder, const Shard *shard, Mask mask) {
    const Job *job = builder->job;
    const TransformerSpec *spec = shard->spec;
    /* A cache keeps no more than a window can see. */
    double keys =
        shard->length + fmin(builder->batch.cached_tokens, mask.window ? mask.window - 1 : HUGE_VAL);
    AttentionShape shape = {
        .kernel = job->software.attention < attention_newest(builder->device)
                      ? job->software.attention
                      : attention_newest(builder->device),
        .precision = builder->precision,
        .batch = shard->sequences,
        .heads = local_heads(shard),
        .kv_heads = local_kv_heads(shard),
        .queries = shard->length,
        .keys = keys,
        .head_dim = spec->head_dim,
        .value_dim = spec->value_dim,
        .window = mask.window < keys || builder->batch.served ? mask.window : 0,
        .causal = mask.causal,
        .dropout = builder->dropout,
    };
    bool by_heads = job->parallel.context > 1 && job->parallel.context_exchange == EXCHANGE_ALL_TO_ALL;
    double output_bytes = shard->tokens * shape.heads * spec->value_dim * builder->element_bytes;
    LayerEntry *entry = layer_entry(builder, by_heads ? output_bytes : 0);
    entry->attention_core = true;
    entry->kept_bytes = output_bytes;
    if (shape.kernel == ATTENTION_UNFUSED && !builder->batch.served) {
        Pointwise scores = score_work(builder, &shape);
        double scores_bytes = scores.elements * builder->element_bytes / 2 / job->parallel.context;
        entry->saved_bytes += scores_bytes * scores.saved_bytes;
        entry->scratch_bytes = scores_bytes * 4;
        entry->kept_bytes = 0;
    }
    void (*run)(LayerBuilder *, AttentionShape) = by_heads                    ? attend_by_heads
                                                  : job->parallel.context > 1 ? attend_round_ring
                                                                              : attend;
    run(builder, shape);
    layer_backward(builder);
    shape.backward = true;
    run(builder, shape);
}

void transformer_attention(LayerBuilder *builder, const Shard *shard, Mask mask) {
    const TransformerSpec *spec = shard->spec;
    if (spec->kv_rank) {
        latent_projections(builder, shard);
    } else {
        projections(builder, shard);
    }
    prepare_heads(builder, shard);
    core(builder, shard, mask);
    double width = local_heads(shard) * spec->value_dim;
    /* A fused kernel saves its output, which is also the next product's input. */
    bool fused = builder->job->software.attention != ATTENTION_UNFUSED;
    if (fused) {
        layer_entry(builder, shard->tokens * width * builder->element_bytes);
    }
    layer_linear(builder, (Linear){"attention_output", shard->tokens, width, spec->hidden,
                                   .split = SPLIT_INPUTS, .bias = spec->output_bias, .input_saved = fused});
}
