#include "models/workloads/transformer.h"

#include <assert.h>
#include <string.h>

#include "models/workloads/mixer.h"

/* A Triton kernel inside a Python autograd function costs the host as much as this many of PyTorch's own. */
#define TRITON_LAUNCHES 4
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

Pointwise transformer_in_triton(const LayerBuilder *builder, Pointwise work) {
    if (builder->job->software.liger && !builder->job->software.compile) {
        work.forward_launches = work.backward_launches = TRITON_LAUNCHES;
    }
    return work;
}

Pointwise transformer_capped(const LayerBuilder *builder, Pointwise work) {
    if (!builder->kernels->fused_pointwise) {
        work.forward_bytes += 12;
        work.backward_bytes += 14;
        work.saved_bytes += 2;
        work.forward_launches += 3;
        work.backward_launches += 3;
    }
    return work;
}

/* Eight operators, most of them in fp32. Only a weight that trains needs the normalised values. */
static Pointwise eager_rms_norm(const LayerBuilder *builder, const TransformerSpec *spec) {
    Pointwise work = {.forward_bytes = 36,
                      .backward_bytes = 84,
                      .saved_bytes = 4,
                      .forward_launches = 8,
                      .backward_launches = 14};
    if (builder->stream_bytes == 4) {
        work = (Pointwise){.forward_bytes = 28,
                           .backward_bytes = 76,
                           .saved_bytes = 4,
                           .forward_launches = 6,
                           .backward_launches = 12};
    }
    bool wide = builder->stream_bytes == 4 || spec->fp32_norm;
    if (!builder->frozen) {
        work.backward_bytes += wide ? 16 : 8;
        work.saved_bytes += wide ? 4 : 2;
        work.backward_launches += 2;
    }
    /* These bytes do not double with the activations'. */
    double scale = 2 / builder->element_bytes;
    work.forward_bytes *= scale;
    work.backward_bytes *= scale;
    work.saved_bytes *= scale;
    return work;
}

void transformer_norm(LayerBuilder *builder, const Shard *shard, const char *name, double rows,
                      double width) {
    const SoftwareSpec *software = &builder->job->software;
    bool layer_norm = shard->spec->norm == NORM_LAYER;
    double scale = builder->stream_bytes / builder->element_bytes;
    Pointwise work = {.forward_bytes = 4 * scale,
                      .backward_bytes = (builder->frozen ? 6 : 10) * scale,
                      .saved_bytes = 2 * scale,
                      .forward_launches = 1,
                      .backward_launches = 2};
    /* LayerNorm is one kernel in every stack. */
    if (!layer_norm) {
        work = software->fused_norm || software->compile || software->liger
                   ? transformer_in_triton(builder, work)
                   : eager_rms_norm(builder, shard->spec);
    }
    work.name = name;
    work.elements = rows * width;
    layer_pointwise(builder, work);
    builder->wide_result = builder->autocast;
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
    if (builder->autocast) {
        work.forward_bytes += 4;
        work.backward_bytes += 12;
        work.backward_launches++;
    }
    layer_pointwise(builder, work);
}

static double hidden_bytes(const LayerBuilder *builder, const Shard *shard) {
    return shard->outer_tokens * shard->spec->hidden * builder->stream_bytes;
}

static const Layer *block_layer(LayerBuilder builder, const Shard *shard, LayerShape kind) {
    const TransformerSpec *spec = shard->spec;
    bool mixes = kind.attends || kind.recurs;
    if (mixes) {
        transformer_norm(&builder, shard, "attention_norm", shard->outer_tokens, spec->hidden);
        mixer_tokens(&builder, shard, &kind);
        residual(&builder, shard);
    }
    if (kind.crosses) {
        transformer_norm(&builder, shard, "attention_norm", shard->outer_tokens, spec->hidden);
        transformer_attention(&builder, shard, (Mask){0});
        residual(&builder, shard);
    }
    for (int norm = mixes; norm < kind.norms; norm++) {
        transformer_norm(&builder, shard, "mlp_norm", shard->outer_tokens, spec->hidden);
    }
    if (kind.sparse || kind.ffn) {
        mixer_channels(&builder, shard, &kind);
        residual(&builder, shard);
    }
    mixer_extras(&builder, shard);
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

/* Autograd makes a whole table for the rows that were looked up. Tied, it holds the head's too, and their
 * sum. */
static int table_gradients(const LayerBuilder *builder, const TransformerSpec *spec) {
    const Job *job = builder->job;
    if (builder->frozen || !job->stack.tuning.autocasts) {
        return 0;
    }
    return spec->tied_embeddings ? 3 : 1;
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
        builder.layer.largest_parameters = table;
        if (builder.library) {
            /* The Trainer reads the last loss, and the model its mask. */
            layer_host_sync(&builder, "read_mask");
        }
        layer_entry(&builder, 0)->scratch_bytes =
            table_gradients(&builder, spec) * table * builder.stream_bytes;
        layer_stream(&builder, "embedding", 2 * bytes,
                     builder.library ? 20 : 2); /* with positions and the mask */
        layer_communicate(&builder, sum);
        layer_backward(&builder);
        if (sequence) {
            sum.op = TRANSFER_ALL_GATHER;
            layer_communicate(&builder, sum);
        }
        if (!builder.frozen) {
            layer_stream(&builder, "embedding", 3 * bytes + table * builder.stream_bytes, 8);
        }
    }
    if (rows > 0) {
        layer_weights(&builder, WEIGHTS_DENSE, rows * spec->hidden, 1);
        residual(&builder, shard);
    }
    return layer_finish(&builder, "embedding", 0, hidden_bytes(&builder, shard));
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
    transformer_head(&builder, head);
    return layer_finish(&builder, "head", 0, 0);
}

typedef struct {
    LayerShape shape;
    const Layer *layer;
} ShapedLayer;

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
    ARRAY_PUSH(arena, &network.layers, embedding_layer(blank, &shard));
    ARRAY_RESERVE(arena, &network.layers, spec->encoder_layers + spec->layers + 1);
    ARRAY(ShapedLayer) distinct = {0};
    for (int index = 0; index < spec->encoder_layers + spec->layers; index++) {
        LayerShape shape = transformer_layer(spec, index);
        int like = 0;
        while (like < distinct.count && memcmp(&distinct.items[like].shape, &shape, sizeof shape) != 0) {
            like++;
        }
        if (like == distinct.count) {
            ARRAY_PUSH(arena, &distinct, (ShapedLayer){shape, block_layer(blank, &shard, shape)});
        }
        ARRAY_PUSH(arena, &network.layers, distinct.items[like].layer);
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

static void note_experts(Arena *arena, const Job *job, Notes *notes) {
    if (job->model.transformer.experts && job->stack.tuning.loops_over_experts && !job->software.compile) {
        notes_add(arena, notes, NOTE_ASSUMED, "software.tuning.loops_over_experts",
                  "A Python loop runs the experts, as up to Transformers 4. For the grouped products of "
                  "version 5, set "
                  "software.tuning.loops_over_experts to false.");
    }
    if (transformer_expert_nodes(job) > 1 && job->parallel.expert > 1 &&
        !GIVEN(&job->software, expert_dispatch)) {
        notes_add(arena, notes, NOTE_ASSUMED, "software.expert_dispatch",
                  "Each token crosses the network once for each of its experts; software.expert_dispatch: "
                  "deepep sends it once to each node.");
    }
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
    note_experts(arena, job, notes);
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
