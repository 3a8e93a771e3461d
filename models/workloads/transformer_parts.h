/* The parts of a transformer layer, shared by transformer.c, attention_block.c and feed_forward.c.
 *
 * Byte and launch counts of unfused operators are those of eager PyTorch 2.13 running Hugging Face models. */
#ifndef MODELS_WORKLOADS_TRANSFORMER_PARTS_H
#define MODELS_WORKLOADS_TRANSFORMER_PARTS_H

#include <math.h>

#include "models/workloads/linear.h"

/* One batch on one rank. */
typedef struct {
    const TransformerSpec *spec;
    double sequences;
    double length;       /* new tokens in a whole sequence */
    double tokens;       /* in its matrix products */
    double outer_tokens; /* between them, where sequence parallelism splits them further */
    double tensor;
    bool lacks_keys, lacks_values; /* a projection of its own for them */
} Shard;

typedef struct {
    bool causal;
    int window;
} Mask;

/* A rank's share of a dimension. The last rank's is padded. */
static inline double shard_of(const Shard *shard, double size) {
    return ceil(size / shard->tensor);
}

/* The same kernels as Liger launches them, if it is on. */
Pointwise transformer_in_triton(const LayerBuilder *builder, Pointwise work);
/* The same work on values that are first capped by a tanh. */
Pointwise transformer_capped(const LayerBuilder *builder, Pointwise work);

/* The output layer, described by `head`, and the loss. */
void transformer_head(LayerBuilder *builder, Linear head);
void transformer_norm(LayerBuilder *builder, const Shard *shard, const char *name, double rows, double width);
void transformer_attention(LayerBuilder *builder, const Shard *shard, Mask mask);
void transformer_feed_forward(LayerBuilder *builder, const Shard *shard, int width);
/* The nodes that one group of expert ranks spans. */
static inline double transformer_expert_nodes(const Job *job) {
    return ceil((double)job->parallel.expert * job_expert_tensor(job) / job->cluster.gpus_per_node);
}
void transformer_experts(LayerBuilder *builder, const Shard *shard);

#endif
