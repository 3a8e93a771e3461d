#include "models/workloads/mixer.h"

/* A function of one input times another. */
static void gate(LayerBuilder *builder, const char *name, double elements) {
    layer_pointwise(builder,
                    builder->kernels->fused_pointwise
                        ? (Pointwise){name, elements, .forward_bytes = 6, .backward_bytes = 10,
                                      .saved_bytes = 4, .forward_launches = 1, .backward_launches = 1}
                        : (Pointwise){name, elements, .forward_bytes = 10, .backward_bytes = 18,
                                      .saved_bytes = 4, .forward_launches = 2, .backward_launches = 3});
}

void mixer_gate(LayerBuilder *builder, const Shard *shard, double width) {
    layer_linear(builder,
                 (Linear){"attention_gate", shard->tokens, shard->spec->hidden, width, .shares_input = true});
    gate(builder, "gate_heads", shard->tokens * width);
}

void mixer_tokens(LayerBuilder *builder, const Shard *shard, const LayerShape *layer) {
    if (layer->attends) {
        TransformerSpec heads = *shard->spec;
        heads.kv_heads = layer->kv_heads;
        heads.head_dim = layer->head_dim;
        heads.value_dim = layer->value_dim;
        Shard own = *shard;
        own.spec = &heads;
        own.lacks_values = layer->kv_projections < 2;
        own.lacks_keys = layer->kv_projections < 1;
        transformer_attention(builder, &own, (Mask){layer->causal, layer->window});
    }
    if (layer->recurs) {
        mixer_recurrence(builder, shard);
    }
}

/* The routed experts, and so the exchanges between them, work at a narrower width than the shared ones. */
static void narrow_experts(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    TransformerSpec routed = *spec;
    routed.hidden = spec->expert_rank;
    routed.shared_ffn = 0;
    Shard own = *shard;
    own.spec = &routed;
    layer_linear(builder,
                 (Linear){"experts_narrow", shard->outer_tokens, spec->hidden, .outputs = routed.hidden});
    /* The router reads the whole width. */
    layer_weights(builder, WEIGHTS_DENSE, ((double)spec->hidden - routed.hidden) * spec->experts, 0);
    transformer_experts(builder, &own);
    layer_linear(builder,
                 (Linear){"experts_widen", shard->outer_tokens, routed.hidden, .outputs = spec->hidden});
    if (spec->shared_ffn) {
        transformer_feed_forward(builder, shard, spec->shared_ffn);
    }
}

void mixer_channels(LayerBuilder *builder, const Shard *shard, const LayerShape *layer) {
    if (!layer->sparse) {
        transformer_feed_forward(builder, shard, layer->ffn);
    } else if (shard->spec->expert_rank) {
        narrow_experts(builder, shard);
    } else {
        transformer_experts(builder, shard);
    }
}

static void own_embedding(LayerBuilder *builder, const Shard *shard) {
    const TransformerSpec *spec = shard->spec;
    double tokens = shard->outer_tokens, width = spec->layer_embedding;
    double table = shard_of(shard, spec->vocab) * width;
    layer_weights(builder, WEIGHTS_DENSE, table, 1);
    layer_entry(builder, 0);
    layer_stream(builder, "layer_embedding", 4 * tokens * width * builder->element_bytes, 1);
    if (builder->job->training.finetune == FINETUNE_FULL) {
        layer_backward(builder);
        layer_stream(builder, "layer_embedding", table * builder->element_bytes, 1);
    }
    layer_linear(builder, (Linear){"embedding_narrow", tokens, spec->hidden, width, .input_saved = true});
    layer_linear(builder, (Linear){"embedding_gate", tokens, spec->hidden, .outputs = width});
    gate(builder, "gate_embedding", tokens * width);
    layer_linear(builder, (Linear){"embedding_widen", tokens, width, .outputs = spec->hidden});
    transformer_norm(builder, shard, "embedding_norm", tokens, spec->hidden);
}

void mixer_extras(LayerBuilder *builder, const Shard *shard) {
    if (shard->spec->layer_embedding) {
        own_embedding(builder, shard);
    }
    if (shard->spec->other_weights) {
        layer_weights(builder, WEIGHTS_DENSE, shard->spec->other_weights, 1);
    }
}
