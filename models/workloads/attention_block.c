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

static void latent_projections(Tape *tape, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double heads = local_heads(shard);
    tape_linear(tape, (Linear){"kv_down", shard->outer_tokens, spec->hidden, spec->kv_rank + spec->rope_dim,
                               .bias = spec->qkv_bias});
    if (spec->q_rank) {
        tape_linear(tape, (Linear){"q_down", shard->outer_tokens, spec->hidden, spec->q_rank,
                                   .bias = spec->qkv_bias, .shares_input = true});
        transformer_norm(tape, shard, "q_norm", shard->outer_tokens, spec->q_rank);
    }
    tape_linear(tape, (Linear){"q_up", shard->tokens, spec->q_rank ? spec->q_rank : spec->hidden,
                               heads * spec->head_dim, .split = SPLIT_OUTPUTS});
    transformer_norm(tape, shard, "kv_norm", shard->outer_tokens, spec->kv_rank);
    tape_linear(tape, (Linear){"kv_up", shard->tokens, spec->kv_rank,
                               heads * (spec->head_dim - spec->rope_dim + spec->value_dim),
                               .split = SPLIT_OUTPUTS});
    tape_pointwise(tape,
                   (Pointwise){"join_heads", shard->tokens * heads * 2 * spec->head_dim, 4, 4, 0, 2, 2});
}

static void projections(Tape *tape, const Shard *shard) {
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
    if (tape->job->stack.tuning.fused_projections || !activation_is_gated(spec->activation)) {
        tape_linear(tape, first);
        tape_pointwise(tape,
                       (Pointwise){"split_qkv", shard->tokens * first.outputs, 0,
                                   tape->job->software.compile ? 0 : 4, 0, 0, !tape->job->software.compile});
        return;
    }
    first.name = "query";
    first.outputs = queries;
    tape_linear(tape, first);
    tape_linear(tape, (Linear){"key", shard->tokens, spec->hidden, keys, .bias = spec->qkv_bias,
                               .shares_input = true});
    tape_linear(tape, (Linear){"value", shard->tokens, spec->hidden, values, .bias = spec->qkv_bias,
                               .shares_input = true});
}

static void prepare_heads(Tape *tape, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double rows = shard->tokens * (local_heads(shard) + local_kv_heads(shard));
    if (spec->qk_norm) {
        transformer_norm(tape, shard, "query_norm", shard->tokens * local_heads(shard), spec->head_dim);
        transformer_norm(tape, shard, "key_norm", shard->tokens * local_kv_heads(shard), spec->head_dim);
    }
    if (spec->positions == POSITIONS_ROTARY) {
        double elements = rows * (spec->kv_rank ? spec->rope_dim : spec->head_dim);
        tape_pointwise(tape, tape->kernels->fused_rotary
                                 ? (Pointwise){"rotary", elements, 4, 4, 0, 2, 2}
                                 : (Pointwise){"rotary", elements, 20, 28, 0, 10, 14});
    }
    double values = shard->tokens * local_kv_heads(shard) * spec->value_dim;
    tape_entry(tape, (rows * spec->head_dim + values) * tape->element_bytes);
}

/* The bytes that each score costs between the two products, and the kernels that move them. */
static Pointwise score_work(const Tape *tape, const AttentionShape *shape) {
    double matrices = shape->batch * shape->heads;
    bool refused = tape->job->stack.tuning.softmax_needs_four_heads && fmod(matrices, 4) != 0;
    Pointwise work = {"softmax", 0, 28, 28, 6, 5, 4}; /* scaled, masked and normalised in fp32 */
    if (tape->kernels->fused_softmax && !refused) {
        double traffic = shape->keys > KEYS_IN_ONE_WARP ? tape->job->stack.tuning.long_softmax_traffic : 1;
        work = (Pointwise){"softmax", 0, 4 * traffic, 6 * traffic, 2, 1, 1};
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

static void unfused_attention(Tape *tape, AttentionShape shape) {
    double batch = shape.batch * shape.heads, scale = tape->element_bytes / 2;
    Pointwise scores = score_work(tape, &shape);
    double output_bytes = batch * shape.queries * shape.value_dim * tape->element_bytes;
    if (!shape.backward) {
        tape_matmul(
            tape, "scores",
            (MatmulShape){batch, shape.queries, shape.keys, shape.head_dim, shape.precision, 0, false});
        tape_stream(tape, "softmax", scores.elements * scores.forward_bytes * scale, scores.forward_launches);
        tape_matmul(
            tape, "context",
            (MatmulShape){batch, shape.queries, shape.value_dim, shape.keys, shape.precision, 0, false});
        tape_stream(tape, "merge_heads", 2 * output_bytes, 1);
        return;
    }
    tape_stream(tape, "merge_heads", 2 * output_bytes, 1);
    tape_matmul(tape, "context.value_gradient",
                (MatmulShape){batch, shape.keys, shape.value_dim, shape.queries, shape.precision, 0, true});
    tape_matmul(tape, "context.score_gradient",
                (MatmulShape){batch, shape.queries, shape.keys, shape.value_dim, shape.precision, 0, false});
    tape_stream(tape, "softmax", scores.elements * scores.backward_bytes * scale, scores.backward_launches);
    tape_matmul(tape, "scores.query_gradient",
                (MatmulShape){batch, shape.queries, shape.head_dim, shape.keys, shape.precision, 0, false});
    tape_matmul(tape, "scores.key_gradient",
                (MatmulShape){batch, shape.keys, shape.head_dim, shape.queries, shape.precision, 0, true});
    tape_stream(tape, "scale_gradients", 4 * batch * shape.queries * shape.head_dim * tape->element_bytes, 2);
}

static void attend(Tape *tape, AttentionShape shape) {
    if (shape.kernel == ATTENTION_UNFUSED) {
        unfused_attention(tape, shape);
    } else {
        tape_kernel(tape, "attention", attention_cost(tape->device, shape), shape.backward ? 3 : 1);
    }
}

/* Keys and values go round the ring while the last block is attended to. Each rank holds an early and a late
 * part of the sequence, so under a causal mask every later block is half visible. */
static void attend_round_ring(Tape *tape, AttentionShape shape) {
    int ranks = tape->job->parallel.context;
    shape.queries /= ranks;
    shape.keys /= ranks;
    double block_bytes =
        shape.batch * shape.keys * shape.kv_heads * (shape.head_dim + shape.value_dim) * tape->element_bytes;
    double output_bytes = shape.batch * shape.queries * shape.heads * shape.value_dim * tape->element_bytes;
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
            tape_communicate(tape, pass);
        }
        if (turn <= visible) {
            attend(tape, turn == 0 ? shape : later);
            tape_stream(tape, "merge_blocks", 3 * output_bytes, turn == 0 ? 0 : 3);
        }
        if (passes) {
            tape_communicate(tape, (Operator){.kind = OPERATOR_JOIN, .axis = AXIS_CONTEXT});
        }
    }
}

/* An all-to-all trades a rank's part of the sequence for whole sequences of some of its heads, and back. */
static void attend_by_heads(Tape *tape, AttentionShape shape) {
    int ranks = tape->job->parallel.context;
    shape.heads = ceil(shape.heads / ranks);
    shape.kv_heads = ceil(shape.kv_heads / ranks);
    double rows_bytes = shape.batch * shape.queries * tape->element_bytes;
    double inputs_bytes =
        rows_bytes * (shape.heads * shape.head_dim + shape.kv_heads * (shape.head_dim + shape.value_dim));
    double output_bytes = rows_bytes * shape.heads * shape.value_dim;
    for (int side = 0; side < 2; side++) {
        double bytes = (side == 0) == shape.backward ? output_bytes : inputs_bytes;
        tape_stream(tape, "regroup_heads", 4 * bytes, 2);
        tape_communicate(tape, (Operator){.kind = OPERATOR_COLLECTIVE,
                                          .name = "all_to_all",
                                          .axis = AXIS_CONTEXT,
                                          .op = TRANSFER_ALL_TO_ALL,
                                          .bytes = bytes});
        if (side == 0) {
            attend(tape, shape);
        }
    }
}

static void core(Tape *tape, const Shard *shard, Mask mask) {
    const Job *job = tape->job;
    const TransformerSpec *spec = shard->spec;
    AttentionShape shape = {
        .kernel = job->software.attention < attention_newest(tape->device) ? job->software.attention
                                                                           : attention_newest(tape->device),
        .precision = tape->precision,
        .batch = shard->sequences,
        .heads = local_heads(shard),
        .kv_heads = local_kv_heads(shard),
        .queries = shard->length,
        .keys = shard->length,
        .head_dim = spec->head_dim,
        .value_dim = spec->value_dim,
        .window = mask.window < shard->length ? mask.window : 0,
        .causal = mask.causal,
        .dropout = job->training.dropout,
    };
    bool by_heads = job->parallel.context > 1 && job->parallel.context_exchange == EXCHANGE_ALL_TO_ALL;
    double output_bytes = shard->tokens * shape.heads * spec->value_dim * tape->element_bytes;
    TapeEntry *entry = tape_entry(tape, by_heads ? output_bytes : 0);
    entry->attention_core = true;
    entry->kept_bytes = output_bytes;
    if (shape.kernel == ATTENTION_UNFUSED) {
        Pointwise scores = score_work(tape, &shape);
        double scores_bytes = scores.elements * tape->element_bytes / 2 / job->parallel.context;
        entry->saved_bytes += scores_bytes * scores.saved_bytes;
        entry->scratch_bytes = scores_bytes * 4;
        entry->kept_bytes = 0;
    }
    void (*run)(Tape *, AttentionShape) = by_heads                    ? attend_by_heads
                                          : job->parallel.context > 1 ? attend_round_ring
                                                                      : attend;
    run(tape, shape);
    tape_turn(tape);
    shape.backward = true;
    run(tape, shape);
}

void transformer_attention(Tape *tape, const Shard *shard, Mask mask) {
    const TransformerSpec *spec = shard->spec;
    if (spec->kv_rank) {
        latent_projections(tape, shard);
    } else {
        projections(tape, shard);
    }
    prepare_heads(tape, shard);
    core(tape, shard, mask);
    double width = local_heads(shard) * spec->value_dim;
    /* A fused kernel saves its output, which is also the next product's input. */
    bool fused = tape->job->software.attention != ATTENTION_UNFUSED;
    if (fused) {
        tape_entry(tape, shard->tokens * width * tape->element_bytes);
    }
    tape_linear(tape, (Linear){"attention_output", shard->tokens, width, spec->hidden, .split = SPLIT_INPUTS,
                               .bias = spec->output_bias, .input_saved = fused});
}
