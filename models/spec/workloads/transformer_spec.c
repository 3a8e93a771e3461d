/* The keys of a transformer, their defaults, and the checks between them. */
#include "models/spec/workloads/transformer_spec.h"

#include <string.h>

#include "models/spec/workloads/transformer_layers.h"

#define LIMIT_LAYERS 4096
#define LIMIT_WIDTH 1048576
#define LIMIT_HEADS 8192
#define LIMIT_HEAD_DIM 65536
#define LIMIT_EXPERTS 65536
#define LIMIT_TOKENS 100000000

static const char *const activations[] = {"gelu", "swiglu", "geglu", "relu", NULL};
static const char *const norms[] = {"layer", "rms", NULL};
static const char *const positions[] = {"learned", "rotary", "relative", "none", NULL};
static const char *const heads[] = {"logits", "span", "score", "embedding", NULL};
static const char *const quantisations[] = {"none", "int8", "int4", "fp8", "fp4", NULL};
static const char *const recurrences[] = {"none",          "mamba",     "mamba2",      "delta",
                                          "channel-delta", "lightning", "convolution", NULL};

#define COUNT(field, least, most, sentence)                                                                  \
    {                                                                                                        \
        KEY(#field, KEY_INT, TransformerSpec, field), .minimum = (least), .maximum = (most),                 \
                                                      .help = (sentence)                                     \
    }
#define FLAG(field, sentence)                                                                                \
    { KEY(#field, KEY_BOOL, TransformerSpec, field), .help = (sentence) }
#define CHOICE(field, names, sentence)                                                                       \
    { KEY(#field, KEY_CHOICE, TransformerSpec, field), .choices = (names), .help = (sentence) }
#define TEXT(field, sentence)                                                                                \
    { KEY(#field, KEY_TEXT, TransformerSpec, field), .help = (sentence) }

static const Key keys[] = {
    COUNT(layers, 1, LIMIT_LAYERS, "Transformer layers; for an encoder-decoder, the decoder's."),
    COUNT(encoder_layers, 0, LIMIT_LAYERS, "Layers of an encoder that the other layers attend to."),
    COUNT(hidden, 1, LIMIT_WIDTH, "Width of the residual stream."),
    COUNT(heads, 1, LIMIT_HEADS, "Attention heads."),
    COUNT(kv_heads, 1, LIMIT_HEADS, "Key and value heads; as many as heads by default."),
    COUNT(head_dim, 1, LIMIT_HEAD_DIM, "Width of one query or key head; hidden / heads by default."),
    COUNT(ffn, 1, 4 * LIMIT_WIDTH, "Inner width of the feed-forward block, or of each expert."),
    COUNT(vocab, 1, 16 * LIMIT_WIDTH, "Tokens in the vocabulary."),
    COUNT(max_seq_len, 0, LIMIT_TOKENS, "Longest sequence, and the rows of a learned position table."),
    CHOICE(activation, activations, "Feed-forward activation; gated ones bring the Llama block's defaults."),
    CHOICE(norm, norms, "LayerNorm or RMSNorm."),
    COUNT(norms_per_layer, 1, 8, "Norms over the residual stream in each layer."),
    FLAG(qk_norm, "Whether each query and key head is normalised."),
    CHOICE(positions, positions, "How positions are encoded."),
    FLAG(qkv_bias, "Whether the query, key and value projections have biases."),
    FLAG(output_bias, "Whether attention's output projection has a bias."),
    FLAG(fp32_loss, "Whether its code casts the logits to fp32 for the loss, as the Llama block's does."),
    FLAG(capped_logits, "Whether a tanh caps the logits, as in Gemma 2."),
    FLAG(capped_scores, "Whether a tanh caps attention's scores, as in Gemma 2."),
    FLAG(fp32_norm, "Whether RMSNorm multiplies by its weight in fp32, as in Gemma."),
    FLAG(unfused_gelu, "Whether its code works out GELU in several operators, as GPT-2's does."),
    FLAG(mlp_bias, "Whether the feed-forward block has biases."),
    FLAG(tied_embeddings, "Whether the output layer shares the embedding's matrix."),
    FLAG(causal, "Whether a token attends only to those before it."),
    COUNT(sliding_window, 0, LIMIT_TOKENS, "Tokens that attention looks back over; 0 for all."),
    COUNT(full_attention_every, 0, LIMIT_LAYERS, "Every n-th layer ignores the sliding window."),
    CHOICE(head, heads,
           "A text model's output: logits, classes for each token or sequence, or an embedding."),
    CHOICE(quantised, quantisations,
           "How its published weights are stored; the default of inference.weights."),
    TEXT(mixers,
         "A letter a layer, repeated: A attention, W in a window, R recurrent, B both A and R, - none."),
    TEXT(feed_forwards, "A letter a layer, repeated: F as wide as ffn, D as dense_ffn, E experts, - none."),
    COUNT(full_head_dim, 1, LIMIT_HEAD_DIM, "Width of a head in the layers without a window."),
    COUNT(full_kv_heads, 1, LIMIT_HEADS, "Key and value heads in the layers without a window."),
    FLAG(keys_are_values, "Whether one projection makes both in the layers without a window."),
    FLAG(attention_gate, "Whether a learned gate scales each value of attention's output."),
    COUNT(shared_kv_layers, 1, LIMIT_LAYERS, "Layers at the end that read an earlier one's keys and values."),
    COUNT(layer_embedding, 1, LIMIT_WIDTH, "Width of an embedding that each layer looks up, as in Gemma 4."),
    CHOICE(recurrence, recurrences, "The state-space or linear-attention mixer of the recurrent layers."),
    COUNT(state_heads, 1, LIMIT_HEADS, "Recurrent layers: value heads."),
    COUNT(state_head_dim, 1, LIMIT_WIDTH, "Recurrent layers: width of one value head."),
    COUNT(state_dim, 1, LIMIT_HEAD_DIM, "Recurrent layers: width of a key, which is Mamba's state size."),
    COUNT(state_groups, 1, LIMIT_HEADS,
          "Recurrent layers: key heads; 1 for mamba2, else as many as state_heads."),
    COUNT(conv_width, 1, 1024, "Recurrent layers: tokens in the short convolution; 4 by default."),
    COUNT(q_rank, 0, LIMIT_WIDTH, "Latent attention: width of the compressed queries."),
    COUNT(kv_rank, 0, LIMIT_WIDTH, "Latent attention: width of the compressed keys and values."),
    COUNT(rope_dim, 0, LIMIT_HEAD_DIM, "Latent attention: the rotary part of head_dim."),
    COUNT(value_dim, 1, LIMIT_HEAD_DIM, "Width of one value head; head_dim by default."),
    COUNT(experts, 0, LIMIT_EXPERTS, "Routed experts in each layer; 0 for a dense model."),
    COUNT(top_k, 1, LIMIT_EXPERTS, "Experts that each token visits."),
    COUNT(shared_ffn, 0, 4 * LIMIT_WIDTH, "Total width of the experts that every token visits."),
    FLAG(shared_gate, "Whether a learned gate scales the shared experts' output."),
    COUNT(expert_rank, 1, LIMIT_WIDTH, "Width that tokens are projected down to for the routed experts."),
    COUNT(dense_layers, 0, LIMIT_LAYERS, "Layers at the start that have no experts."),
    COUNT(dense_ffn, 1, 4 * LIMIT_WIDTH, "Feed-forward width of the layers without experts."),
    FLAG(balanced_routing, "Whether every expert receives the same number of tokens."),
    COUNT(patch_size, 1, 1024, "Pixels a side of one patch; makes this an image model."),
    COUNT(image_size, 1, 16384, "Pixels a side of the images that the model was made for."),
    COUNT(channels, 1, 1024, "Channels of an image."),
    COUNT(classes, 0, 16 * LIMIT_WIDTH,
          "Outputs of an image model's classifier, or of a span or score head."),
    COUNT(features, 1, LIMIT_TOKENS, "Values in each token of a policy, which takes it from rl.env."),
    COUNT(relative_buckets, 0, 65536, "Distance buckets of relative positions."),
    COUNT(token_types, 0, 65536, "Rows of a token-type embedding, as in BERT."),
    COUNT(other_weights, 1, 1000000000, "Weights in each layer that no other key counts, such as sinks."),
    FLAG(pooler, "Whether a square layer pools the first token, as in BERT."),
    FLAG(masked_lm_head, "Whether a square layer and a norm come before biased logits, as in BERT."),
};

const KeyTable transformer_keys = KEY_TABLE(TransformerSpec, keys);

#define DEFAULT(spec, field, value) ((spec)->field = GIVEN(spec, field) ? (spec)->field : (value))

static bool require_shape(const TransformerSpec *spec, Error *error) {
    const char *missing = !spec->layers ? "layers" : !spec->hidden ? "hidden" : !spec->heads ? "heads" : NULL;
    if (missing) {
        return key_error(error, &spec->origin, missing,
                         "missing; a transformer needs layers, hidden and heads. To start from a known "
                         "model, add a line such as 'base: llama-3.1-8b'");
    }
    return true;
}

static void complete_block(Arena *arena, TransformerSpec *spec, Notes *notes) {
    if (!GIVEN(spec, activation) && !spec->patch_size) {
        notes_add(arena, notes, NOTE_ASSUMED, "model.activation",
                  "model.activation is not given: assuming gelu and the GPT block.");
    }
    bool gated = activation_is_gated(spec->activation);
    DEFAULT(spec, norm, gated ? NORM_RMS : NORM_LAYER);
    DEFAULT(spec, norms_per_layer, 2);
    DEFAULT(spec, positions, gated ? POSITIONS_ROTARY : POSITIONS_LEARNED);
    DEFAULT(spec, relative_buckets, spec->positions == POSITIONS_RELATIVE ? 32 : 0);
    DEFAULT(spec, qkv_bias, !gated);
    DEFAULT(spec, output_bias, !gated);
    DEFAULT(spec, mlp_bias, !gated);
    DEFAULT(spec, tied_embeddings, !gated && !spec->patch_size && !spec->features);
    DEFAULT(spec, causal, !spec->patch_size);
    DEFAULT(spec, fp32_loss, gated);
    /* Llama's rule: three matrices as large as GPT's two, rounded up to a multiple of 256. */
    DEFAULT(spec, ffn, gated ? (8 * spec->hidden / 3 + 255) / 256 * 256 : 4 * spec->hidden);
    if (!GIVEN(spec, ffn) && gated) {
        notes_add(arena, notes, NOTE_ASSUMED, "model.ffn",
                  "model.ffn is not given: assuming %d, about 8/3 of hidden.", spec->ffn);
    }
}

static bool complete_attention(TransformerSpec *spec, Error *error) {
    const Origin *origin = &spec->origin;
    if (!GIVEN(spec, head_dim) && spec->hidden % spec->heads) {
        return key_error(error, origin, "heads",
                         "hidden (%d) does not divide into %d heads; change one of them, or give head_dim",
                         spec->hidden, spec->heads);
    }
    if (!GIVEN(spec, head_dim) && spec->hidden / spec->heads > LIMIT_HEAD_DIM) {
        return key_error(error, origin, "heads",
                         "each head would be wider than the limit of %d; use more heads", LIMIT_HEAD_DIM);
    }
    DEFAULT(spec, head_dim, spec->hidden / spec->heads);
    DEFAULT(spec, value_dim, spec->head_dim);
    DEFAULT(spec, kv_heads, spec->heads);
    if (spec->heads % spec->kv_heads) {
        int fewer = spec->kv_heads;
        while (spec->heads % fewer) {
            fewer--;
        }
        return key_error(error, origin, "kv_heads",
                         "%d heads cannot share %d kv_heads evenly; use a divisor "
                         "of heads, such as %d",
                         spec->heads, spec->kv_heads, fewer);
    }
    if (!spec->kv_rank && (spec->q_rank || spec->rope_dim)) {
        return key_error(error, origin, spec->q_rank ? "q_rank" : "rope_dim",
                         "belongs to latent attention; give kv_rank too, or remove it");
    }
    if (spec->kv_rank && spec->kv_heads != spec->heads) {
        return key_error(error, origin, "kv_heads",
                         "latent attention (kv_rank) has a key for each of the %d heads; remove kv_heads",
                         spec->heads);
    }
    if (spec->rope_dim >= spec->head_dim) {
        return key_error(error, origin, "rope_dim", "is a part of head_dim (%d), so it must be smaller",
                         spec->head_dim);
    }
    return true;
}

static void note_unused(Arena *arena, Notes *notes, bool is_set, const char *key, const char *reason) {
    if (is_set) {
        notes_add(arena, notes, NOTE_NO_EFFECT, keys_path(arena, "model", key), "model.%s has no effect %s.",
                  key, reason);
    }
}

static void clear_experts(Arena *arena, TransformerSpec *spec, Notes *notes) {
    const char *reason = "without experts";
    note_unused(arena, notes, spec->top_k > 1, "top_k", reason);
    note_unused(arena, notes, spec->shared_ffn, "shared_ffn", reason);
    note_unused(arena, notes, spec->dense_layers, "dense_layers", reason);
    note_unused(arena, notes, spec->balanced_routing, "balanced_routing", reason);
    spec->experts = spec->top_k = spec->shared_ffn = spec->dense_layers = 0;
    spec->balanced_routing = false;
}

static bool complete_experts(Arena *arena, TransformerSpec *spec, Notes *notes, Error *error) {
    if (spec->experts && spec->top_k > spec->experts) {
        return key_error(error, &spec->origin, "top_k", "a token cannot visit %d of %d experts; use 1 to %d",
                         spec->top_k, spec->experts, spec->experts);
    }
    if (spec->experts <= 1) {
        clear_experts(arena, spec, notes);
    } else if (!spec->top_k) {
        spec->top_k = 2;
        notes_add(arena, notes, NOTE_ASSUMED, "model.top_k",
                  "model.top_k is not given: assuming that each token visits 2 experts.");
    }
    if (spec->experts && spec->encoder_layers) {
        return key_error(error, &spec->origin, "experts",
                         "an encoder-decoder with experts is not modelled; remove experts or encoder_layers");
    }
    if (spec->dense_layers > spec->layers) {
        return key_error(error, &spec->origin, "dense_layers", "%d is more than the %d layers; use 0 to %d",
                         spec->dense_layers, spec->layers, spec->layers);
    }
    bool dense = spec->feed_forwards ? strchr(spec->feed_forwards, 'D') != NULL : spec->dense_layers > 0;
    note_unused(arena, notes, !dense && spec->dense_ffn, "dense_ffn", "without dense_layers");
    note_unused(arena, notes, !spec->shared_ffn && spec->shared_gate, "shared_gate", "without shared_ffn");
    spec->dense_ffn = !dense ? 0 : spec->dense_ffn ? spec->dense_ffn : spec->ffn;
    spec->shared_gate = spec->shared_gate && spec->shared_ffn;
    return true;
}

static bool complete_images(TransformerSpec *spec, Error *error) {
    if (spec->vocab || spec->encoder_layers || spec->masked_lm_head) {
        const char *key = spec->vocab ? "vocab" : spec->encoder_layers ? "encoder_layers" : "masked_lm_head";
        return key_error(error, &spec->origin, key,
                         "does not apply to an image model; remove it, or remove patch_size");
    }
    DEFAULT(spec, image_size, 224);
    DEFAULT(spec, channels, 3);
    DEFAULT(spec, classes, 1000);
    if (spec->patch_size > spec->image_size) {
        return key_error(error, &spec->origin, "patch_size", "%d is larger than the image; use 1 to %d",
                         spec->patch_size, spec->image_size);
    }
    return true;
}

static bool complete_policy(const TransformerSpec *spec, Error *error) {
    const struct {
        bool set;
        const char *key;
    } others[] = {{spec->vocab, "vocab"},
                  {spec->tied_embeddings, "tied_embeddings"},
                  {spec->encoder_layers, "encoder_layers"},
                  {spec->masked_lm_head, "masked_lm_head"},
                  {spec->patch_size, "patch_size"},
                  {spec->image_size, "image_size"},
                  {spec->channels, "channels"}};
    for (int i = 0; i < COUNT_OF(others); i++) {
        if (others[i].set) {
            return key_error(error, &spec->origin, others[i].key,
                             "does not apply to a policy whose tokens are whole observations; remove it");
        }
    }
    return true;
}

static bool complete_text(Arena *arena, TransformerSpec *spec, Notes *notes, Error *error) {
    bool classifies = spec->head == HEAD_SPAN || spec->head == HEAD_SCORE;
    if (spec->image_size || spec->channels) {
        return key_error(error, &spec->origin, spec->image_size ? "image_size" : "channels",
                         "belongs to an image model; give patch_size too, or remove it");
    }
    if (spec->classes && !classifies) {
        return key_error(error, &spec->origin, "classes",
                         "belongs to an image model or a classifier; give patch_size or 'head: score' too, "
                         "or remove it");
    }
    if (classifies && !spec->classes) {
        spec->classes = spec->head == HEAD_SPAN ? 2 : 1;
    }
    if (spec->head != HEAD_LOGITS) {
        note_unused(arena, notes, spec->masked_lm_head, "masked_lm_head", "unless the head is logits");
        spec->masked_lm_head = spec->tied_embeddings = false;
    }
    if (!spec->vocab) {
        spec->vocab = activation_is_gated(spec->activation) ? 32000 : 50257;
        notes_add(arena, notes, NOTE_ASSUMED, "model.vocab", "model.vocab is not given: assuming %d tokens.",
                  spec->vocab);
    }
    return true;
}

bool transformer_complete(Arena *arena, TransformerSpec *spec, Notes *notes, Error *error) {
    if (!require_shape(spec, error) || !complete_attention(spec, error)) {
        return false;
    }
    if (spec->head != HEAD_LOGITS && (spec->features || spec->patch_size)) {
        return key_error(error, &spec->origin, "head", "belongs to a text model; remove it");
    }
    complete_block(arena, spec, notes);
    note_unused(arena, notes, spec->full_attention_every && !spec->sliding_window, "full_attention_every",
                "without sliding_window");
    note_unused(arena, notes, spec->relative_buckets && spec->positions != POSITIONS_RELATIVE,
                "relative_buckets", "unless positions are relative");
    return complete_experts(arena, spec, notes, error) &&
           (spec->features     ? complete_policy(spec, error)
            : spec->patch_size ? complete_images(spec, error)
                               : complete_text(arena, spec, notes, error)) &&
           transformer_complete_layers(arena, spec, notes, error);
}
