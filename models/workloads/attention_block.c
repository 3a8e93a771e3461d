/* From a layer's normalised input to the attention block's output, with context parallelism. */
#include "models/workloads/mixer.h"
#include "models/workloads/samples.h"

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
    layer_linear(builder,
                 (Linear){"kv_down", shard->outer_tokens, spec->hidden, spec->kv_rank + spec->rope_dim,
                          .bias = spec->qkv_bias, .narrowest = LORA_QV});
    if (spec->q_rank) {
        layer_linear(builder, (Linear){"q_down", shard->outer_tokens, spec->hidden, spec->q_rank,
                                       .bias = spec->qkv_bias, .shares_input = true, .narrowest = LORA_QV});
        transformer_norm(builder, shard, "q_norm", shard->outer_tokens, spec->q_rank);
    }
    layer_linear(builder, (Linear){"q_up", shard->tokens, spec->q_rank ? spec->q_rank : spec->hidden,
                                   heads * spec->head_dim, .split = SPLIT_OUTPUTS, .narrowest = LORA_QV});
    transformer_norm(builder, shard, "kv_norm", shard->outer_tokens, spec->kv_rank);
    layer_linear(builder, (Linear){"kv_up", shard->tokens, spec->kv_rank,
                                   heads * (spec->head_dim - spec->rope_dim + spec->value_dim),
                                   .split = SPLIT_OUTPUTS, .narrowest = LORA_QV});
    layer_pointwise(builder,
                    (Pointwise){"join_heads", shard->tokens * heads * 2 * spec->head_dim, .forward_bytes = 4,
                                .backward_bytes = 4, .forward_launches = 2, .backward_launches = 2});
}

static void projections(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double queries = local_heads(shard) * spec->head_dim;
    double keys = shard->lacks_keys ? 0 : local_kv_heads(shard) * spec->head_dim;
    double values = shard->lacks_values ? 0 : local_kv_heads(shard) * spec->value_dim;
    Linear first = {"qkv",
                    shard->tokens,
                    spec->hidden,
                    queries + keys + values,
                    .split = SPLIT_OUTPUTS,
                    .bias = spec->qkv_bias,
                    .narrowest = LORA_QV};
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
    if (keys > 0) {
        layer_linear(builder, (Linear){"key", shard->tokens, spec->hidden, keys, .bias = spec->qkv_bias,
                                       .narrowest = LORA_QKV, .shares_input = true});
    }
    if (values > 0) {
        layer_linear(builder, (Linear){"value", shard->tokens, spec->hidden, values, .bias = spec->qkv_bias,
                                       .narrowest = LORA_QV, .shares_input = true});
    }
}

static AttentionKernel kernel_of(const LayerBuilder *builder) {
    AttentionKernel asked = builder->job->software.attention, newest = attention_newest(builder->device);
    return asked < newest ? asked : newest;
}

static bool attends_in_fp8(const LayerBuilder *builder) {
    return builder->job->training.attention_precision == ATTENTION_IN_FP8 &&
           attention_takes_fp8(builder->device, kernel_of(builder));
}

static void rotate(LayerBuilder *builder, double elements) {
    static const Pointwise
        fused = {.forward_bytes = 4, .backward_bytes = 4, .forward_launches = 2, .backward_launches = 2},
        eager = {.forward_bytes = 20, .backward_bytes = 32, .forward_launches = 10, .backward_launches = 16},
        /* The angles are in fp32, and so is all that they touch. */
        autocast = {
            .forward_bytes = 37, .backward_bytes = 59, .forward_launches = 12, .backward_launches = 22};
    Pointwise work = builder->kernels->fused_rotary || builder->job->software.liger ? fused
                     : builder->autocast                                            ? autocast
                                                                                    : eager;
    work.name = "rotary";
    work.elements = elements;
    layer_pointwise(builder, transformer_in_triton(builder, work));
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
        rotate(builder, elements);
    }
    builder->wide_result = false;
    double values = shard->tokens * local_kv_heads(shard) * spec->value_dim;
    double elements = rows * spec->head_dim + values;
    if (attends_in_fp8(builder)) {
        double cast_bytes = builder->kernels->fp8_cast_bytes / builder->kernels->pointwise_traffic;
        layer_pointwise(builder, (Pointwise){"cast_heads", elements, .forward_bytes = cast_bytes,
                                             .backward_bytes = cast_bytes, .saved_bytes = 1,
                                             .forward_launches = 1, .backward_launches = 1});
    } else if (builder->library && kernel_of(builder) == ATTENTION_UNFUSED &&
               local_kv_heads(shard) < local_heads(shard)) {
        layer_entry(builder, shard->tokens * local_heads(shard) * spec->head_dim * builder->element_bytes);
        layer_pointwise(builder,
                        (Pointwise){"repeat_keys",
                                    shard->tokens * local_heads(shard) * (spec->head_dim + spec->value_dim),
                                    .forward_bytes = 2.5, .backward_bytes = 2.5, .saved_bytes = 2,
                                    .forward_launches = 2, .backward_launches = 2});
    } else {
        layer_entry(builder, elements * builder->element_bytes);
    }
    if (builder->library && kernel_of(builder) != ATTENTION_UNFUSED && samples_are_padded(builder->job)) {
        /* Every layer finds the padding again, and takes it out for the kernel. */
        layer_host_sync(builder, "find_padding");
        layer_pointwise(builder, (Pointwise){"unpad", elements, .forward_bytes = 8, .backward_bytes = 10,
                                             .forward_launches = 12, .backward_launches = 8});
    }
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
    const TransformerSpec *spec = &builder->job->model.transformer;
    /* BERT's and GPT-2's code leaves the softmax in 16 bits. */
    if (builder->job->stack.tuning.autocasts && spec->positions == POSITIONS_LEARNED && !builder->autocast) {
        work = (Pointwise){"softmax",        .forward_bytes = 12,   .backward_bytes = 10,
                           .saved_bytes = 2, .forward_launches = 3, .backward_launches = 2};
    }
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
    if (spec->capped_scores) {
        work = transformer_capped(builder, work);
    }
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
        /* A batched product needs each head's queries, keys and values in one piece. */
        layer_stream(builder, "split_heads", 6 * output_bytes, builder->kernels->fused_softmax ? 0 : 3);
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

/* A ring deals out the joined sequence, so there the samples act as a window of the same mean reach. */
static void keep_within_samples(AttentionShape *shape, double sample_tokens, bool in_ring) {
    if (in_ring) {
        double reach = ceil(sample_tokens / 2);
        shape->window = sample_tokens >= shape->keys || (shape->window > 0 && shape->window < reach)
                            ? shape->window
                            : reach;
        return;
    }
    shape->batch *= shape->queries / sample_tokens;
    shape->queries = shape->keys = sample_tokens;
    shape->window = shape->window < sample_tokens ? shape->window : 0;
}

static void core(LayerBuilder *builder, const Shard *shard, Mask mask) {
    const Job *job = builder->job;
    const TransformerSpec *spec = shard->spec;
    /* A cache keeps no more than a window can see. */
    double keys =
        shard->length + fmin(builder->batch.cached_tokens, mask.window ? mask.window - 1 : HUGE_VAL);
    AttentionShape shape = {
        .kernel = kernel_of(builder),
        .precision = attends_in_fp8(builder) ? PRECISION_FP8 : builder->precision,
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
    if (builder->batch.sample_tokens > 0 && shape.kernel != ATTENTION_UNFUSED) {
        keep_within_samples(&shape, builder->batch.sample_tokens, job->parallel.context > 1 && !by_heads);
    }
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
    if (spec->attention_gate) {
        mixer_gate(builder, shard, width);
    }
    layer_linear(builder,
                 (Linear){"attention_output", shard->tokens, width, spec->hidden, .split = SPLIT_INPUTS,
                          .bias = spec->output_bias, .input_saved = fused && !spec->attention_gate,
                          .narrowest = LORA_ATTENTION});
}
