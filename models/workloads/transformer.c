#include "models/workloads/transformer.h"

#include <assert.h>

#include "models/workloads/transformer_parts.h"

#define LOSS_CHUNKS 8
/* Tensor cores want rows of 16-bit values in multiples of this. */
#define ALIGNED_VOCABULARY 8

int transformer_sample_tokens(const Job *job) {
    const TransformerSpec *spec = &job->model.transformer;
    if (!spec->patch_size) {
        return job->training.seq_len;
    }
    return transformer_image_tokens(spec,
                                    job->training.image_size ? job->training.image_size : spec->image_size);
}

void transformer_norm(LayerBuilder *builder, const Shard *shard, const char *name, double rows,
                      double width) {
    const SoftwareSpec *software = &builder->job->software;
    bool layer_norm = shard->spec->norm == NORM_LAYER;
    /* LayerNorm is one kernel in every stack; an eager RMSNorm is eight, most of them in fp32. */
    bool fused = layer_norm || software->fused_norm || software->compile;
    layer_pointwise(builder,
                    fused ? (Pointwise){name, rows * width, .forward_bytes = 4, .backward_bytes = 10,
                                        .saved_bytes = 2, .forward_launches = 1, .backward_launches = 2}
                          : (Pointwise){name, rows * width, .forward_bytes = 36, .backward_bytes = 94,
                                        .saved_bytes = 6, .forward_launches = 8, .backward_launches = 17});
    layer_weights(builder, WEIGHTS_DENSE, layer_norm ? 2 * width : width, layer_norm ? 2 : 1);
}

/* The sum with the block's input. Its backward pass adds the two gradients of that input. */
static void residual(LayerBuilder *builder, const Shard *shard) {
    Pointwise work = {"residual",
                      shard->outer_tokens * shard->spec->hidden,
                      .forward_bytes = 6,
                      .backward_bytes = 6,
                      .forward_launches = 1,
                      .backward_launches = 1};
    if (builder->dropout) {
        bool fused = builder->kernels->fused_pointwise;
        work = (Pointwise){"dropout_residual",    work.elements,    .forward_bytes = fused ? 7 : 11,
                           .backward_bytes = 11,  .saved_bytes = 1, .forward_launches = fused ? 1 : 2,
                           .backward_launches = 2};
    }
    layer_pointwise(builder, work);
}

static double hidden_bytes(const LayerBuilder *builder, const Shard *shard) {
    return shard->outer_tokens * shard->spec->hidden * builder->element_bytes;
}

typedef struct {
    Mask mask;
    bool crosses; /* it also attends to an encoder */
    bool sparse;
} LayerKind;

static const Layer *block_layer(LayerBuilder builder, const Shard *shard, LayerKind kind) {
    const TransformerSpec *spec = shard->spec;
    for (int pass = 0; pass <= kind.crosses; pass++) {
        transformer_norm(&builder, shard, "attention_norm", shard->outer_tokens, spec->hidden);
        transformer_attention(&builder, shard, pass == 0 ? kind.mask : (Mask){0});
        residual(&builder, shard);
    }
    for (int norm = 1; norm < spec->norms_per_layer; norm++) {
        transformer_norm(&builder, shard, "mlp_norm", shard->outer_tokens, spec->hidden);
    }
    if (kind.sparse) {
        transformer_experts(&builder, shard);
    } else {
        transformer_feed_forward(&builder, shard, spec->experts ? spec->dense_ffn : spec->ffn);
    }
    residual(&builder, shard);
    /* A decoder passes the encoder's output along with its own. */
    double bytes = hidden_bytes(&builder, shard);
    return layer_finish(&builder, "layer", bytes, kind.crosses ? 2 * bytes : bytes);
}

bool transformer_needs_padding(const Job *job) {
    return model_traits(&job->model).takes_text && job->model.transformer.head == HEAD_LOGITS &&
           job->model.transformer.vocab % ALIGNED_VOCABULARY != 0 && !job->stack.tuning.pads_vocabulary;
}

static double local_vocabulary(const LayerBuilder *builder, const Shard *shard) {
    /* Frameworks that split the vocabulary pad it; a plain model on one GPU keeps its own size. */
    bool padded = shard->tensor > 1 || builder->job->stack.tuning.pads_vocabulary;
    double multiple = padded ? VOCABULARY_MULTIPLE : 1;
    return ceil(shard_of(shard, shard->spec->vocab) / multiple) * multiple;
}

static const Layer *embedding_layer(LayerBuilder builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double rows = spec->token_types +
                  (spec->positions == POSITIONS_LEARNED ? fmax(spec->max_seq_len, shard->length) : 0);
    if (!spec->vocab) {
        double values = spec->features + (double)spec->channels * spec->patch_size * spec->patch_size;
        layer_linear(&builder, (Linear){spec->features ? "observations" : "patches", shard->outer_tokens,
                                        values, spec->hidden, .bias = true, .plain = true});
    } else {
        double table = local_vocabulary(&builder, shard) * spec->hidden;
        double bytes = shard->tokens * spec->hidden * builder.element_bytes;
        bool sequence = builder.job->parallel.sequence;
        Operator sum = {.kind = OPERATOR_COLLECTIVE,
                        .name = "embedding_sum",
                        .op = sequence ? TRANSFER_REDUCE_SCATTER : TRANSFER_ALL_REDUCE,
                        .bytes = bytes};
        layer_weights(&builder, WEIGHTS_DENSE, table, 1);
        builder.layer.looked_up = true;
        layer_entry(&builder, 0);
        layer_stream(&builder, "embedding", 2 * bytes, 2);
        layer_communicate(&builder, sum);
        layer_backward(&builder);
        if (sequence) {
            sum.op = TRANSFER_ALL_GATHER;
            layer_communicate(&builder, sum);
        }
        if (builder.job->training.finetune == FINETUNE_FULL) {
            layer_stream(&builder, "embedding", 3 * bytes + table * builder.element_bytes, 8);
        }
    }
    if (rows > 0) {
        layer_weights(&builder, WEIGHTS_DENSE, rows * spec->hidden, 1);
        residual(&builder, shard);
    }
    return layer_finish(&builder, "embedding", 0, hidden_bytes(&builder, shard));
}

static void loss(LayerBuilder *builder, double rows, double classes) {
    const StackKernels *kernels = builder->kernels;
    bool chunked = builder->job->software.chunked_loss;
    bool halved = builder->job->stack.tuning.loss_follows_model &&
                  !builder->job->model.transformer.fp32_loss && builder->element_bytes < 4;
    double logits = rows * classes, held = halved ? logits / 2 : logits;
    double saved_bytes = chunked ? kernels->chunked_loss_bytes : kernels->loss_saved_bytes;
    double peak_bytes =
        chunked ? saved_bytes + kernels->loss_peak_bytes / LOSS_CHUNKS : kernels->loss_peak_bytes;
    LayerEntry *entry = layer_entry(builder, held * saved_bytes);
    entry->pool = POOL_LOGITS;
    entry->scratch_bytes = held * fmax(peak_bytes - saved_bytes, 0);
    int launches = (builder->job->software.compile ? 1 : 4) * (chunked ? LOSS_CHUNKS : 1);
    double half_bytes = logits * kernels->loss_traffic_bytes / 2 / kernels->pointwise_traffic;
    layer_stream(builder, "loss", half_bytes, launches);
    /* The largest logit, the target's and the sum of exponentials. */
    for (int i = 0; i < 3; i++) {
        layer_communicate(builder, (Operator){.kind = OPERATOR_COLLECTIVE,
                                              .name = "loss_sum",
                                              .op = TRANSFER_ALL_REDUCE,
                                              .bytes = 4 * rows});
    }
    layer_backward(builder);
    layer_stream(builder, "loss", half_bytes, launches);
}

static const Layer *head_layer(LayerBuilder builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    transformer_norm(&builder, shard, "final_norm", shard->outer_tokens, spec->hidden);
    if (spec->pooler) {
        layer_linear(&builder, (Linear){"pooler", shard->sequences, spec->hidden, spec->hidden, .bias = true,
                                        .plain = true});
    }
    if (builder.batch.served && !builder.batch.generates) {
        return layer_finish(&builder, "head", 0, 0);
    }
    if (spec->masked_lm_head) {
        layer_linear(&builder, (Linear){"head_transform", shard->outer_tokens, spec->hidden, spec->hidden,
                                        .bias = true, .plain = true});
        transformer_norm(&builder, shard, "head_norm", shard->outer_tokens, spec->hidden);
    }
    Linear head = {"classifier",           shard->sequences, spec->hidden,
                   fmax(spec->classes, 1), .bias = true,     .plain = true};
    head.tokens = spec->features || spec->head == HEAD_SPAN ? shard->outer_tokens : head.tokens;
    if (spec->vocab && spec->head == HEAD_LOGITS) {
        head = (Linear){"logits",
                        builder.batch.generates ? shard->sequences : shard->tokens,
                        spec->hidden,
                        local_vocabulary(&builder, shard),
                        .split = SPLIT_OUTPUTS,
                        .plain = true,
                        .tied = spec->tied_embeddings};
    }
    /* The logits' gradient is counted with the loss. */
    layer_linear(&builder, head)->scratch_bytes = 0;
    if (!builder.batch.served) {
        loss(&builder, head.tokens, head.outputs);
    }
    return layer_finish(&builder, "head", 0, 0);
}

static LayerKind layer_kind(const TransformerSpec *spec, int index) {
    int decoder_index = index - spec->encoder_layers;
    LayerKind kind = {.sparse = spec->experts && index >= spec->dense_layers};
    if (decoder_index >= 0) {
        bool sees_all = spec->full_attention_every && (decoder_index + 1) % spec->full_attention_every == 0;
        kind.mask = (Mask){spec->causal, sees_all ? 0 : spec->sliding_window};
        kind.crosses = spec->encoder_layers > 0;
    }
    return kind;
}

Network transformer_network(Arena *arena, const Job *job, const Device *device, BatchShape batch) {
    const TransformerSpec *spec = &job->model.transformer;
    const ParallelSpec *plan = &job->parallel;
    assert(batch.cached_tokens == 0 || (spec->causal && !spec->encoder_layers && plan->context == 1));
    Shard shard = {
        .spec = spec, .sequences = batch.sequences, .length = batch.new_tokens, .tensor = plan->tensor};
    shard.tokens = shard.sequences * ceil(shard.length / plan->context);
    shard.outer_tokens = plan->sequence ? shard_of(&shard, shard.tokens) : shard.tokens;

    LayerBuilder blank = layer_begin(arena, job, device, batch);
    Network network = {.has_ends = true};
    const Layer *built[8] = {0};
    ARRAY_PUSH(arena, &network.layers, embedding_layer(blank, &shard));
    for (int index = 0; index < spec->encoder_layers + spec->layers; index++) {
        LayerKind kind = layer_kind(spec, index);
        const Layer **layer = &built[kind.sparse + 2 * kind.crosses + 4 * (kind.mask.window > 0)];
        if (!*layer) {
            *layer = block_layer(blank, &shard, kind);
        }
        ARRAY_PUSH(arena, &network.layers, *layer);
    }
    ARRAY_PUSH(arena, &network.layers, head_layer(blank, &shard));
    return network;
}

static int largest_divisor(int of, int at_most) {
    while (of % at_most) {
        at_most--;
    }
    return at_most;
}

bool transformer_check(Arena *arena, const Job *job, Notes *notes, Error *error) {
    const TransformerSpec *spec = &job->model.transformer;
    const ParallelSpec *plan = &job->parallel;
    int tokens = transformer_sample_tokens(job);
    if (spec->heads % plan->tensor) {
        return key_impossible(error, &plan->origin, "tensor",
                              "%d GPUs cannot share the model's %d heads evenly; use a divisor such as %d",
                              plan->tensor, spec->heads, largest_divisor(spec->heads, plan->tensor));
    }
    if (plan->context > tokens) {
        return key_impossible(error, &plan->origin, "context",
                              "%d GPUs cannot share a sequence of %d tokens; use fewer", plan->context,
                              tokens);
    }
    if (plan->context_exchange == EXCHANGE_ALL_TO_ALL && spec->heads / plan->tensor % plan->context) {
        return key_impossible(
            error, &plan->origin, "context",
            "an all-to-all exchange deals out the %d heads of each tensor-parallel rank, which "
            "%d does not divide; use context_exchange: ring",
            spec->heads / plan->tensor, plan->context);
    }
    if (plan->expert > 1 && !spec->experts) {
        return key_impossible(error, &plan->origin, "expert",
                              "the model has no experts; remove this key or set model.experts");
    }
    if (spec->experts % plan->expert) {
        return key_impossible(error, &plan->origin, "expert",
                              "%d GPUs cannot share %d experts evenly; use a divisor such as %d",
                              plan->expert, spec->experts, largest_divisor(spec->experts, plan->expert));
    }
    if (plan->tensor > spec->kv_heads && !spec->kv_rank) {
        notes_add(arena, notes, NOTE_REMARK, "parallel.tensor",
                  "Tensor parallelism over %d GPUs exceeds the %d key-value heads, so each GPU keeps a copy "
                  "of one.",
                  plan->tensor, spec->kv_heads);
    }
    if (job->software.fused_norm != job->stack.defaults.fused_norm &&
        (spec->norm == NORM_LAYER || job->software.compile)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "software.fused_norm",
                  "software.fused_norm has no effect: LayerNorm, and any compiled norm, is always one "
                  "kernel.");
    }
    return true;
}
