/* What each layer of a transformer holds. A layer has a mixer, which passes information between tokens, and a
 * feed-forward block; either may be missing. */
#ifndef MODELS_SPEC_WORKLOADS_TRANSFORMER_LAYERS_H
#define MODELS_SPEC_WORKLOADS_TRANSFORMER_LAYERS_H

#include "models/spec/workloads/transformer_spec.h"

/* Only ints, so that equal shapes have equal bytes. */
typedef struct {
    int attends, recurs; /* when both, side by side on one input */
    int causal, window;
    int crosses; /* it also attends to an encoder */
    int kv_heads, head_dim, value_dim;
    int kv_projections; /* 2; 1 when keys are values; 0 when it reads an earlier layer's */
    int sparse;         /* its feed-forward block is the experts */
    int ffn;            /* the width of a dense one; 0 for none */
    int norms;
} LayerShape;

/* `index` counts from 0, the encoder's layers first. */
LayerShape transformer_layer(const TransformerSpec *spec, int index);

/* One of `tensor` ranks' part of a recurrent mixer. Widths are for each token. */
typedef struct {
    double heads, groups;
    double inner;         /* what the heads put out together */
    double projected;     /* from the layer's input */
    double convolved;     /* of those, the channels that pass the short convolution */
    double narrowed;      /* projected from the convolution's output */
    double rank, widened; /* a thin product that makes the decays and gates */
    double normed;        /* the weights of the norm on the heads' output; 0 for none */
    double vectors;       /* other weights: the convolution's, decays and skips */
    double state;         /* values that a sequence carries */
    double state_passes;  /* multiply-adds on each of them for a token */
} RecurrenceShape;

RecurrenceShape transformer_recurrence(const TransformerSpec *spec, int tensor);

/* What one sequence keeps in one layer while it generates, on one of `tensor` ranks. */
typedef struct {
    double values_per_token; /* keys and values; latent ones are whole on every rank */
    int window;              /* tokens kept at most; 0 for all */
    double state_bytes;      /* of a recurrent mixer, whatever the length */
} LayerCache;

LayerCache transformer_layer_cache(const TransformerSpec *spec, int index, int tensor);
/* The sum over `layers` layers from `first`, for a sequence of `tokens`, at `value_bytes` a key or value. */
double transformer_cache_bytes(const TransformerSpec *spec, int first, int layers, int tensor, double tokens,
                               double value_bytes);

/* The part of transformer_complete that concerns layers which differ. */
bool transformer_complete_layers(Arena *arena, TransformerSpec *spec, Notes *notes, Error *error);

#endif
