/* Parameters and FLOPs of a transformer, in closed form. Sums are doubles, exact up to 2^53. */
#include "models/spec/workloads/transformer_layers.h"

/* Weights of matrix products, which cost two FLOPs a token each, and those of biases and norms. */
typedef struct {
    double matrices;
    double vectors;
} Weights;

static void add(Weights *sum, double times, Weights part) {
    sum->matrices += times * part.matrices;
    sum->vectors += times * part.vectors;
}

static Weights linear(double inputs, double outputs, bool bias) {
    return (Weights){inputs * outputs, bias ? outputs : 0};
}

static Weights norm(const TransformerSpec *spec, double width) {
    return (Weights){0, spec->norm == NORM_LAYER ? 2 * width : width};
}

static Weights attention(const TransformerSpec *spec, const LayerShape *layer) {
    double heads = spec->heads;
    Weights sum = linear(heads * layer->value_dim, spec->hidden, spec->output_bias);
    add(&sum, spec->attention_gate, linear(spec->hidden, heads * layer->value_dim, false));
    if (spec->q_rank) {
        add(&sum, 1, linear(spec->hidden, spec->q_rank, spec->qkv_bias));
        add(&sum, 1, norm(spec, spec->q_rank));
        add(&sum, 1, linear(spec->q_rank, heads * layer->head_dim, false));
    } else {
        add(&sum, 1, linear(spec->hidden, heads * layer->head_dim, spec->qkv_bias && !spec->kv_rank));
    }
    if (spec->kv_rank) {
        add(&sum, 1, linear(spec->hidden, spec->kv_rank + spec->rope_dim, spec->qkv_bias));
        add(&sum, 1, norm(spec, spec->kv_rank));
        add(&sum, heads, linear(spec->kv_rank, layer->head_dim - spec->rope_dim + layer->value_dim, false));
    } else if (layer->kv_projections) {
        double width = layer->head_dim + (layer->kv_projections - 1) * layer->value_dim;
        add(&sum, layer->kv_heads, linear(spec->hidden, width, spec->qkv_bias));
    }
    add(&sum, !spec->qk_norm ? 0 : layer->kv_projections ? 2 : 1, norm(spec, layer->head_dim));
    return sum;
}

static Weights recurrence(const TransformerSpec *spec) {
    RecurrenceShape shape = transformer_recurrence(spec, 1);
    return (Weights){spec->hidden * (shape.projected + shape.inner) + shape.inner * shape.narrowed +
                         shape.rank * shape.widened,
                     shape.vectors + shape.normed};
}

static Weights feed_forward(const TransformerSpec *spec, int inputs, int width) {
    Weights sum = {0};
    if (width) {
        add(&sum, activation_is_gated(spec->activation) ? 2 : 1, linear(inputs, width, spec->mlp_bias));
        add(&sum, 1, linear(width, inputs, spec->mlp_bias));
    }
    return sum;
}

static Weights mixture(const TransformerSpec *spec, int experts) {
    Weights sum = feed_forward(spec, spec->hidden, spec->shared_ffn);
    add(&sum, experts, feed_forward(spec, spec->expert_rank ? spec->expert_rank : spec->hidden, spec->ffn));
    add(&sum, 2, linear(spec->hidden, spec->expert_rank, false));
    add(&sum, 1, linear(spec->hidden, spec->experts + (spec->shared_gate ? 1 : 0), false));
    return sum;
}

/* Every layer and the norm that closes each stack, with `experts` routed experts a layer. */
static Weights body(const TransformerSpec *spec, int experts) {
    Weights sum = norm(spec, spec->layer_embedding), recurrent = recurrence(spec),
            sparse = mixture(spec, experts);
    add(&sum, spec->encoder_layers ? 2 : 1, norm(spec, spec->hidden));
    for (int index = 0; index < spec->encoder_layers + spec->layers; index++) {
        LayerShape layer = transformer_layer(spec, index);
        add(&sum, layer.attends + layer.crosses, attention(spec, &layer));
        add(&sum, layer.recurs, recurrent);
        add(&sum, 1, layer.sparse ? sparse : feed_forward(spec, spec->hidden, layer.ffn));
        add(&sum, layer.norms + layer.crosses + (spec->layer_embedding > 0), norm(spec, spec->hidden));
        /* A layer's own embedding is added to a projection of the first, gated, and projected back. */
        add(&sum, 3, linear(spec->hidden, spec->layer_embedding, false));
        sum.vectors += spec->other_weights;
    }
    return sum;
}

static Weights patch_embedding(const TransformerSpec *spec) {
    return linear((double)spec->channels * spec->patch_size * spec->patch_size, spec->hidden, true);
}

/* What lies between the last layer and the outputs of every token. */
static Weights language_head(const TransformerSpec *spec) {
    if (spec->head != HEAD_LOGITS) {
        return linear(spec->hidden, spec->head == HEAD_SPAN ? spec->classes : 0, true);
    }
    Weights sum = linear(spec->hidden, spec->vocab, spec->masked_lm_head);
    if (spec->masked_lm_head) {
        add(&sum, 1, linear(spec->hidden, spec->hidden, true));
        add(&sum, 1, norm(spec, spec->hidden));
    }
    return sum;
}

/* What runs once for a sequence, on its first token. */
static Weights first_token_head(const TransformerSpec *spec) {
    /* A decoder's score has no bias; BERT's, after its pooler, has. */
    bool bias = spec->head != HEAD_SCORE || spec->pooler;
    Weights sum = linear(spec->hidden, spec->head == HEAD_SPAN ? 0 : spec->classes, bias);
    add(&sum, spec->pooler ? 1 : 0, linear(spec->hidden, spec->hidden, true));
    return sum;
}

/* Tables that are looked up, not multiplied. A tied embedding is counted with the head. */
static double table_parameters(const TransformerSpec *spec) {
    double stacks = spec->encoder_layers ? 2 : 1;
    double rows = spec->token_types + (spec->tied_embeddings ? 0 : spec->vocab) + (spec->patch_size ? 1 : 0);
    if (spec->positions == POSITIONS_LEARNED) {
        rows += spec->patch_size ? transformer_image_tokens(spec, spec->image_size) : spec->max_seq_len;
    }
    double buckets = spec->positions == POSITIONS_RELATIVE ? spec->relative_buckets : 0;
    return rows * spec->hidden + stacks * buckets * spec->heads +
           (double)spec->vocab * spec->layers * spec->layer_embedding;
}

static double parameters_with(const TransformerSpec *spec, int experts) {
    Weights sum = body(spec, experts);
    add(&sum, 1, spec->patch_size ? patch_embedding(spec) : language_head(spec));
    add(&sum, spec->features ? 1 : 0, linear(spec->features, spec->hidden, true));
    add(&sum, 1, first_token_head(spec));
    return sum.matrices + sum.vectors + table_parameters(spec);
}

double transformer_parameters(const TransformerSpec *spec) {
    return parameters_with(spec, spec->experts);
}

double transformer_active_parameters(const TransformerSpec *spec) {
    return parameters_with(spec, spec->top_k);
}

/* The multiply-adds of one token with the keys and values or the state, summed over the layers. */
static double mixing(const TransformerSpec *spec, int tokens) {
    RecurrenceShape shape = transformer_recurrence(spec, 1);
    double sum = 0;
    for (int index = 0; index < spec->encoder_layers + spec->layers; index++) {
        LayerShape layer = transformer_layer(spec, index);
        double keys = layer.window && layer.window < tokens ? layer.window : tokens;
        sum += (layer.attends * keys + layer.crosses * tokens) * spec->heads *
               (layer.head_dim + layer.value_dim);
        sum += layer.recurs * shape.state * shape.state_passes;
    }
    return sum;
}

double transformer_forward_flops(const TransformerSpec *spec, int tokens) {
    double scores = mixing(spec, tokens);
    double ends = spec->patch_size ? patch_embedding(spec).matrices * (tokens - 1)
                                   : language_head(spec).matrices * tokens;
    if (spec->features) { /* its classifier is for every token, and not just the first */
        ends = ((double)spec->features * tokens + (double)spec->classes * (tokens - 1)) * spec->hidden;
    }
    return 2 *
           ((body(spec, spec->top_k).matrices + scores) * tokens + ends + first_token_head(spec).matrices);
}

int transformer_image_tokens(const TransformerSpec *spec, int image_size) {
    int side = image_size / spec->patch_size;
    return side * side + 1;
}
