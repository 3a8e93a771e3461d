/* A model as one rank sees it: layers of operators, already split by tensor, context and expert parallelism.
 * Data parallelism and pipelines work on these and know nothing of transformers or convolutions. */
#ifndef MODELS_WORKLOADS_LAYER_H
#define MODELS_WORKLOADS_LAYER_H

#include "models/accounts.h"
#include "models/collectives/transfer.h"
#include "models/kernels/cost.h"

/* What goes through the model in one pass, before the plan splits it. */
typedef struct {
    double sequences;     /* or images */
    double new_tokens;    /* in each sequence; a model without tokens has 0 */
    double cached_tokens; /* before those, whose keys and values a causal decoder's attention reads */
    bool backward;        /* without it nothing outlasts its layer, is recomputed or is dropped out */
    bool generates; /* new keys and values join the cache, and only a sequence's last token has logits */
    double sample_tokens; /* where a sequence joins samples that attend only to themselves, the length of
                             those for the mean token; otherwise 0 */
    bool served; /* an inference engine runs it: products and attention only record their shapes, and there is
                    no loss */
} BatchShape;

typedef enum {
    AXIS_TENSOR,
    AXIS_CONTEXT,
    AXIS_EXPERT
} ModelAxis;

typedef enum {
    OPERATOR_KERNEL,
    OPERATOR_COLLECTIVE, /* the kernels after it wait for it */
    OPERATOR_START,      /* a collective that runs beside the kernels after it */
    OPERATOR_JOIN,       /* waits for the collectives that were started */
    OPERATOR_HOST_SYNC,  /* the host needs a result before it can go on */
    OPERATOR_ALLOCATE,
} OperatorKind;

typedef struct {
    OperatorKind kind;
    const char *name;
    Phase phase;
    bool weight_gradient; /* nothing waits for it, so a zero-bubble schedule puts it off */
    KernelCost cost;
    int launches;
    ModelAxis axis;
    TransferOp op;
    double share; /* of the collective; the rest is another operator */
    double bytes; /* of a collective, or allocated (negative: freed) */
    Pool pool;
    /* In a served pass, what the engine is to cost with its own kernels. */
    const MatmulShape *product;
    const AttentionShape *attention;
    bool plain; /* as in a Linear */
} Operator;

typedef ARRAY(Operator) Operators;

/* Experts have fewer replicas than the rest, so their gradients are reduced over other groups. */
typedef enum {
    WEIGHTS_DENSE,
    WEIGHTS_EXPERT,
    WEIGHTS_KINDS
} WeightsKind;

typedef struct {
    double trained;      /* parameters on this rank, before any ZeRO sharding */
    double frozen_bytes; /* of weights that are not trained */
} Weights;

typedef struct {
    const char *name;
    Operators forward, backward; /* the backward list starts with any recomputation */
    Weights weights[WEIGHTS_KINDS];
    int tensors; /* trained ones */
    int frozen_tensors;
    double largest_parameters; /* in one of its matrices */
    double checkpoint_bytes;   /* the input that it keeps to recompute itself; 0 when it does not */
    double fp8_parameters;     /* those that are also cast to FP8 */
    double tied_parameters; /* the first layer's weights, which it uses too and must copy on another stage */
    bool looked_up;         /* its gradient comes from no matrix product, so none can accumulate it */
    double output_bytes;    /* that the next layer reads, on this rank */
} Layer;

/* The layers in order. Equal layers are the same object. */
typedef struct {
    ARRAY(const Layer *) layers;
    bool has_ends;       /* the first and last are an embedding and a head, which a pipeline does not count */
    bool uneven;         /* the layers differ so much that stages must be balanced by cost */
    bool keeps_clock;    /* its costs hold the clock at which it runs, so the GPU has no headroom to add */
    double speed_spread; /* between GPUs that run it, beside that of the GPUs themselves */
} Network;

/* The time that a layer's kernels take, forward and backward. */
double layer_seconds(const Layer *layer);

/* How many layers from `first` on, and before `end`, equal that one. */
static inline int network_repeats(const Network *network, int first, int end) {
    int next = first + 1;
    while (next < end && network->layers.items[next] == network->layers.items[first]) {
        next++;
    }
    return next - first;
}

#endif
