/* The shape of a transformer, with every default filled in. */
#ifndef MODELS_WORKLOADS_TRANSFORMER_SPEC_H
#define MODELS_WORKLOADS_TRANSFORMER_SPEC_H

#include "sim/base/keys.h"

typedef enum {
    ACTIVATION_GELU,
    ACTIVATION_SWIGLU,
    ACTIVATION_GEGLU,
    ACTIVATION_RELU
} Activation;
typedef enum {
    NORM_LAYER,
    NORM_RMS
} Norm;
typedef enum {
    POSITIONS_LEARNED,
    POSITIONS_ROTARY,
    POSITIONS_RELATIVE,
    POSITIONS_NONE
} Positions;

typedef struct {
    Origin origin;
    int layers;
    int encoder_layers; /* before the `layers` of an encoder-decoder, which then attend to them too */
    int hidden, heads, kv_heads, head_dim;
    int ffn;         /* for each expert */
    int vocab;       /* 0 for an image model */
    int max_seq_len; /* 0 when the model sets no limit */
    Activation activation;
    Norm norm;
    int norms_per_layer;
    bool qk_norm;
    Positions positions;
    bool qkv_bias, output_bias, mlp_bias;
    bool tied_embeddings;
    bool causal;
    int sliding_window;       /* tokens; 0 for none */
    int full_attention_every; /* every n-th layer ignores the window; 0 for none */

    /* Latent attention, when kv_rank is not 0. head_dim then includes rope_dim. */
    int q_rank, kv_rank, rope_dim;
    int value_dim; /* head_dim unless stated */

    int experts; /* 0 for a dense model */
    int top_k;
    int shared_ffn;              /* the width of the experts that every token visits, together */
    int dense_layers, dense_ffn; /* the first layers, which have no experts */
    bool balanced_routing;

    /* An image model, when patch_size is not 0. */
    int patch_size, image_size, classes;
} TransformerSpec;

static inline bool activation_is_gated(Activation activation) {
    return activation == ACTIVATION_SWIGLU || activation == ACTIVATION_GEGLU;
}

/* Distinct weights: a tied matrix counts once. */
double transformer_parameters(const TransformerSpec *spec);
/* For one sequence of `tokens`. Attention is not halved for the causal mask. */
double transformer_forward_flops(const TransformerSpec *spec, int tokens);

#endif
