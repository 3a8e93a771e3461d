/* The shape of a transformer, with every default filled in. */
#ifndef MODELS_SPEC_WORKLOADS_TRANSFORMER_SPEC_H
#define MODELS_SPEC_WORKLOADS_TRANSFORMER_SPEC_H

#include "sim/document/keys.h"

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
typedef enum {
    HEAD_LOGITS,    /* one for each word of the vocabulary, at every token */
    HEAD_SPAN,      /* `classes` outputs at every token */
    HEAD_SCORE,     /* `classes` outputs for a sequence */
    HEAD_EMBEDDING, /* the last layer's output itself */
} Head;
typedef enum {
    RECURRENCE_NONE,
    RECURRENCE_MAMBA,
    RECURRENCE_MAMBA2,
    RECURRENCE_DELTA,         /* Gated DeltaNet */
    RECURRENCE_CHANNEL_DELTA, /* Kimi Delta Attention, with a decay for each channel */
    RECURRENCE_LIGHTNING,
    RECURRENCE_CONVOLUTION,
} Recurrence;
typedef enum {
    QUANTISED_NONE,
    QUANTISED_INT8,
    QUANTISED_INT4,
    QUANTISED_FP8,
    QUANTISED_FP4
} Quantised;

typedef struct {
    Origin origin;
    int layers;
    int encoder_layers; /* before the `layers` of an encoder-decoder, which then attend to them too */
    int hidden, heads, kv_heads, head_dim;
    int ffn;         /* for each expert */
    int vocab;       /* 0 for an image model or a policy */
    int max_seq_len; /* 0 when the model sets no limit */
    Activation activation;
    Norm norm;
    int norms_per_layer;
    bool qk_norm;
    Positions positions;
    bool qkv_bias, output_bias, mlp_bias;
    bool tied_embeddings;
    bool fp32_loss;
    bool capped_logits, capped_scores; /* by a tanh */
    bool fp32_norm;                    /* RMSNorm multiplies by its weight in fp32 */
    bool unfused_gelu;                 /* its code spells out the tanh form, operator by operator */
    bool causal;
    int sliding_window;       /* tokens; 0 for none */
    int full_attention_every; /* every n-th layer ignores the window; 0 for none */

    Head head;
    Quantised quantised; /* how its published weights are stored, and so what an engine loads */

    /* A letter for each layer, repeated as needed, or NULL. transformer_layers.h says what a layer holds. */
    const char *mixers, *feed_forwards;
    int full_head_dim, full_kv_heads; /* of the layers without a window; 0 when they are as the others */
    bool keys_are_values;             /* in those layers */
    bool attention_gate;              /* a projection as wide as attention's output scales it */
    int shared_kv_layers;             /* the last layers, which read an earlier one's keys and values */
    int layer_embedding;              /* the width of a token's own input to each layer */

    /* Layers that carry a state from token to token. Each head's state is state_dim × state_head_dim. */
    Recurrence recurrence;
    int state_heads, state_head_dim, state_dim;
    int state_groups; /* the heads of a group share their queries and keys, which Mamba calls C and B */
    int conv_width;

    /* Latent attention, when kv_rank is not 0. head_dim then includes rope_dim. */
    int q_rank, kv_rank, rope_dim;
    int value_dim; /* head_dim unless stated */

    int experts; /* 0 for a dense model */
    int top_k;
    int shared_ffn;              /* the width of the experts that every token visits, together */
    int dense_layers, dense_ffn; /* the first layers, which have no experts */
    bool balanced_routing;
    bool shared_gate; /* one learned gate scales the shared experts' output */
    int expert_rank;  /* the width that tokens are projected to for the routed experts; 0 for none */

    /* An image model, when patch_size is not 0. */
    int patch_size, image_size, classes;
    int channels;
    /* A policy, when this is not 0: each token is a vector of so many values, and gives `classes` outputs. */
    int features;

    /* Small parts, which make the parameter count exact. */
    int relative_buckets; /* of POSITIONS_RELATIVE: one table for the encoder, one for the decoder */
    int token_types;
    int other_weights;   /* in each layer, such as attention sinks and a router's bias */
    bool pooler;         /* a hidden × hidden layer on the first token */
    bool masked_lm_head; /* a hidden × hidden layer and a norm before the logits, and a bias on them */
} TransformerSpec;

extern const KeyTable transformer_keys;

/* Fills in the defaults of a spec that keys_read has read, and checks the keys against each other. */
bool transformer_complete(Arena *arena, TransformerSpec *spec, Notes *notes, Error *error);

static inline bool activation_is_gated(Activation activation) {
    return activation == ACTIVATION_SWIGLU || activation == ACTIVATION_GEGLU;
}

/* Distinct weights: a tied matrix counts once. */
double transformer_parameters(const TransformerSpec *spec);
/* The same with only the experts that one token visits. */
double transformer_active_parameters(const TransformerSpec *spec);
/* For one sequence of `tokens`, which an encoder and its decoder each see in full. Attention is not halved
 * for the causal mask; under a sliding window a token meets at most that many keys. */
double transformer_forward_flops(const TransformerSpec *spec, int tokens);
/* An image's patches and the class token. */
int transformer_image_tokens(const TransformerSpec *spec, int image_size);

#endif
