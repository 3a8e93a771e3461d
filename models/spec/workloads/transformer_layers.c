#include "models/spec/workloads/transformer_layers.h"

#include <math.h>
#include <string.h>

/* Mamba makes its step sizes through a rank of hidden over this (Gu and Dao 2023, section 3.6). */
#define HIDDEN_PER_STEP_RANK 16
/* A state accumulates in fp32; the convolution's last inputs stay in 16 bits. */
#define STATE_BYTES 4
#define CONVOLVED_BYTES 2

static int letter(const char *pattern, int index) {
    return pattern[(size_t)index % strlen(pattern)];
}

static int mixer(const TransformerSpec *spec, int index) {
    if (spec->mixers) {
        return letter(spec->mixers, index);
    }
    bool sees_all = spec->full_attention_every && (index + 1) % spec->full_attention_every == 0;
    return spec->sliding_window && !sees_all ? 'W' : 'A';
}

static int feed_forward(const TransformerSpec *spec, int index) {
    if (spec->feed_forwards) {
        return letter(spec->feed_forwards, index);
    }
    return !spec->experts ? 'F' : index < spec->dense_layers ? 'D' : 'E';
}

LayerShape transformer_layer(const TransformerSpec *spec, int index) {
    int own = index - spec->encoder_layers;
    int mixes = own < 0 ? 'A' : mixer(spec, own), feeds = feed_forward(spec, index);
    bool full = mixes != 'W', wide = full && spec->full_head_dim;
    bool borrows = own > 0 && own >= spec->layers - spec->shared_kv_layers;
    bool halved = mixes == '-' || feeds == '-';
    return (LayerShape){
        .attends = mixes != 'R' && mixes != '-',
        .recurs = mixes == 'R' || mixes == 'B',
        .causal = own >= 0 && spec->causal,
        .window = full ? 0 : spec->sliding_window,
        .crosses = own >= 0 && spec->encoder_layers,
        .kv_heads = full && spec->full_kv_heads ? spec->full_kv_heads : spec->kv_heads,
        .head_dim = wide ? spec->full_head_dim : spec->head_dim,
        .value_dim = wide ? spec->full_head_dim : spec->value_dim,
        .kv_projections = borrows ? 0 : 2 - (full && spec->keys_are_values),
        .sparse = feeds == 'E',
        .ffn = feeds == 'F'   ? spec->ffn
               : feeds == 'D' ? spec->dense_ffn
                              : 0,
        .norms = halved ? (spec->norms_per_layer + 1) / 2 : spec->norms_per_layer,
    };
}

RecurrenceShape transformer_recurrence(const TransformerSpec *spec, int tensor) {
    double heads = ceil((double)spec->state_heads / tensor),
           groups = ceil((double)spec->state_groups / tensor);
    double inner = ceil((double)spec->state_heads * spec->state_head_dim / tensor);
    double keys = groups * spec->state_dim, head_dim = spec->state_head_dim;
    double all = 2 * keys + inner; /* queries, keys and values */
    double step_rank = ceil((double)spec->hidden / HIDDEN_PER_STEP_RANK);
    const RecurrenceShape shapes[] = {
        [RECURRENCE_MAMBA] = {.projected = 2 * inner,
                              .convolved = inner,
                              .narrowed = step_rank + 2.0 * spec->state_dim,
                              .rank = step_rank,
                              .widened = inner,
                              .vectors = inner * (spec->state_dim + 3),
                              .state_passes = 2},
        [RECURRENCE_MAMBA2] = {.projected = all + inner + heads,
                               .convolved = all,
                               .normed = inner,
                               .vectors = all + 3 * heads,
                               .state_passes = 2},
        [RECURRENCE_DELTA] = {.projected = all + inner + 2 * heads,
                              .convolved = all,
                              .normed = head_dim,
                              .vectors = 2 * heads,
                              .state_passes = 3},
        [RECURRENCE_CHANNEL_DELTA] = {.projected = all + 2 * head_dim + heads,
                                      .convolved = all,
                                      .rank = head_dim,
                                      .widened = keys + inner,
                                      .normed = head_dim,
                                      .vectors = keys + heads,
                                      .state_passes = 3},
        [RECURRENCE_LIGHTNING] = {.projected = all + inner, .normed = inner, .state_passes = 2},
        [RECURRENCE_CONVOLUTION] = {.projected = 3 * inner, .convolved = inner},
    };
    RecurrenceShape shape = shapes[spec->recurrence];
    shape.heads = heads;
    shape.groups = groups;
    shape.inner = inner;
    shape.vectors += shape.convolved * spec->conv_width;
    shape.state = shape.state_passes > 0 ? inner * spec->state_dim : 0;
    return shape;
}

LayerCache transformer_layer_cache(const TransformerSpec *spec, int index, int tensor) {
    LayerShape layer = transformer_layer(spec, index);
    LayerCache cache = {.window = layer.window};
    if (layer.attends && layer.kv_projections) {
        /* Keys that are values are normalised and rotated apart, so both are kept. */
        cache.values_per_token =
            spec->kv_rank ? spec->kv_rank + spec->rope_dim
                          : ceil((double)layer.kv_heads / tensor) * (layer.head_dim + layer.value_dim);
    }
    if (layer.recurs) {
        RecurrenceShape shape = transformer_recurrence(spec, tensor);
        cache.state_bytes =
            shape.state * STATE_BYTES + shape.convolved * (spec->conv_width - 1) * CONVOLVED_BYTES;
    }
    return cache;
}

double transformer_cache_bytes(const TransformerSpec *spec, int first, int layers, int tensor, double tokens,
                               double value_bytes) {
    double bytes = 0;
    for (int index = first; index < first + layers; index++) {
        LayerCache cache = transformer_layer_cache(spec, index, tensor);
        double kept = cache.window ? fmin(tokens, cache.window) : tokens;
        bytes += kept * cache.values_per_token * value_bytes + cache.state_bytes;
    }
    return bytes;
}

static bool has(const char *pattern, const char *letters) {
    return pattern && strpbrk(pattern, letters);
}

static bool check_pattern(const TransformerSpec *spec, const char *key, const char *pattern,
                          const char *letters, const char *meanings, Error *error) {
    if (pattern && (!pattern[0] || pattern[strspn(pattern, letters)])) {
        return key_error(error, &spec->origin, key, "expected a letter for each layer: %s", meanings);
    }
    return true;
}

/* Keys that cannot do without another. */
static bool check_needs(const TransformerSpec *spec, Error *error) {
    bool recurs = has(spec->mixers, "RB");
    bool other_keys =
        spec->full_head_dim || spec->full_kv_heads || spec->keys_are_values || spec->shared_kv_layers;
    const struct {
        bool broken;
        const char *key, *message;
    } rules[] = {
        {spec->encoder_layers && (spec->mixers || spec->feed_forwards), "encoder_layers",
         "an encoder-decoder's layers are all alike; remove mixers and feed_forwards"},
        {has(spec->mixers, "W") && !spec->sliding_window, "mixers", "W needs sliding_window"},
        {recurs && !spec->recurrence, "mixers", "R and B need recurrence, such as mamba2 or delta"},
        {spec->recurrence && !spec->mixers, "recurrence", "give mixers too, with an R for each such layer"},
        {recurs && !(spec->state_heads && spec->state_head_dim), "recurrence",
         "needs state_heads and state_head_dim"},
        {recurs && spec->recurrence != RECURRENCE_CONVOLUTION && !spec->state_dim, "recurrence",
         "needs state_dim"},
        {recurs && spec->state_groups && spec->state_heads % spec->state_groups, "state_groups",
         "must divide state_heads"},
        {has(spec->feed_forwards, "E") && !spec->experts, "feed_forwards", "E needs 2 or more experts"},
        {spec->full_kv_heads && spec->heads % spec->full_kv_heads, "full_kv_heads", "must divide heads"},
        {spec->kv_rank && other_keys, "kv_rank",
         "does not go with full_head_dim, full_kv_heads, keys_are_values or shared_kv_layers"},
        {spec->shared_kv_layers >= spec->layers, "shared_kv_layers", "must be fewer than layers"},
        {spec->layer_embedding && !spec->vocab, "layer_embedding", "belongs to a text model"},
    };
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].broken) {
            return key_error(error, &spec->origin, rules[i].key, "%s", rules[i].message);
        }
    }
    return true;
}

static void note_overruled(Arena *arena, const TransformerSpec *spec, Notes *notes) {
    bool recurs = has(spec->mixers, "RB");
    const struct {
        bool unused;
        const char *key, *reason;
    } keys[] = {
        {spec->mixers && spec->full_attention_every, "full_attention_every", "beside mixers"},
        {spec->mixers && spec->sliding_window && !has(spec->mixers, "W"), "sliding_window",
         "without a W in mixers"},
        {spec->feed_forwards && spec->dense_layers, "dense_layers", "beside feed_forwards"},
        {spec->feed_forwards && spec->experts && !has(spec->feed_forwards, "E"), "experts",
         "without an E in feed_forwards"},
        {spec->expert_rank && !spec->experts, "expert_rank", "without experts"},
        {!recurs && spec->recurrence, "recurrence", "without an R or a B in mixers"},
        {!recurs && spec->state_heads, "state_heads", "without recurrent layers"},
        {!recurs && spec->state_head_dim, "state_head_dim", "without recurrent layers"},
        {!recurs && spec->state_groups, "state_groups", "without recurrent layers"},
        {spec->state_dim && (!recurs || spec->recurrence == RECURRENCE_CONVOLUTION), "state_dim",
         "without layers that keep a state"},
        {spec->conv_width && (!recurs || spec->recurrence == RECURRENCE_LIGHTNING), "conv_width",
         "without layers that convolve"},
    };
    for (int i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].unused) {
            notes_add(arena, notes, NOTE_NO_EFFECT, keys_path(arena, "model", keys[i].key),
                      "model.%s has no effect %s.", keys[i].key, keys[i].reason);
        }
    }
}

bool transformer_complete_layers(Arena *arena, TransformerSpec *spec, Notes *notes, Error *error) {
    if (!check_pattern(spec, "mixers", spec->mixers, "AWRB-",
                       "A (attention), W (in a window), R (recurrent), B (both A and R) or - (none)",
                       error) ||
        !check_pattern(spec, "feed_forwards", spec->feed_forwards, "FDE-",
                       "F (as wide as ffn), D (as dense_ffn), E (experts) or - (none)", error) ||
        !check_needs(spec, error)) {
        return false;
    }
    note_overruled(arena, spec, notes);
    if (has(spec->mixers, "RB")) {
        DEFAULT_TO(spec, state_groups, spec->recurrence == RECURRENCE_MAMBA2 ? 1 : spec->state_heads);
        DEFAULT_TO(spec, conv_width, spec->recurrence == RECURRENCE_LIGHTNING ? 0 : 4);
        notes_add(arena, notes, NOTE_UNCHECKED, "model.recurrence",
                  "No measured run stands behind the recurrent layers. They are costed as the kernels of "
                  "flash-linear-attention, mamba-ssm and causal-conv1d, without which they run far slower.");
    }
    return true;
}
