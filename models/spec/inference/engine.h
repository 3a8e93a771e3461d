/* An inference engine as data. models/engines/NAME.yaml holds each one, and engine.c says what each field
 * means. */
#ifndef MODELS_SPEC_INFERENCE_ENGINE_H
#define MODELS_SPEC_INFERENCE_ENGINE_H

#include "models/kernels/cost.h"
#include "models/spec/inference/spec.h"

/* How prompts join the requests that are running. */
typedef enum {
    BATCHING_CHUNKED,       /* they fill what decoding leaves of a pass, and the last is cut to fit */
    BATCHING_WHOLE,         /* the same, but none is cut */
    BATCHING_PROMPTS_FIRST, /* in passes of their own, for which decoding waits */
    BATCHING_PADDED,        /* only when nothing runs, and all are padded to the longest */
} Batching;

/* What `memory_fraction` is a share of. */
typedef enum {
    POOL_OF_ALL,    /* the GPU; weights, activations and cache must fit in it */
    POOL_OF_STATIC, /* the GPU; only weights and cache must */
    POOL_OF_FREE,   /* what weights and activations leave */
    POOL_AS_ASKED,  /* nothing: the cache is not paged, and holds every request at its longest */
} PoolRule;

typedef struct {
    Origin origin;
    double from_bytes;
    bool needs_fp8;
    int max_batch, server_tokens, library_tokens;
} EngineLimits;

typedef struct {
    Origin origin;
    double matmul_time, narrow_matmul_time, weight_read_time, unit_bytes_per_s, unpacking_bytes;
    double attention_time, score_bytes, cache_read_time, unfused_cache_time;
    double pointwise_traffic, logit_bytes, kernel_s;
    double collective_time, small_all_reduce_latency;
    double launch_s, eager_launch_s, collective_launch_s, iteration_s, request_s, front_s, prompt_token_s;
} EngineTimes;

/* The loop round an engine in language-model RL. */
typedef struct {
    Origin origin;
    double waking_s, phase_s, response_s, request_s, adapter_launches;
    double handover_tensor_s, handover_bytes_per_s, parking_bytes_per_s;
    double pass_s, learner_time, logit_bytes;
} RolloutTimes;

struct InferenceEngine {
    Origin origin; /* its node is the file merged over those beneath it */
    const char *name, *label, *source;
    const char *embeds_as;
    const Node *formats, *backends;
    SpecList limits;
    Batching batching;
    PoolRule pool;
    AttentionKernel attention;
    double memory_fraction, reserved_output, runtime_bytes, communicator_bytes, activation_share;
    int block_tokens, piece_tokens, graph_tokens;
    bool generates, splits_tensors, overlaps_stages, shares_prefixes;
    bool cuda_graphs, overlaps_host, fused, own_attention, fp16_sums, table_on_host;
    EngineTimes times;
    RolloutTimes rl;
};

extern const KeyTable engine_keys;

Strings engine_names(Arena *arena);
/* `name` is a scalar, or NULL for the default engine. */
bool engine_read(Arena *arena, const Node *name, InferenceTask task, InferenceEngine *engine, Error *error);
/* The same, with the kernels that it has for the GPUs of `vendor`, which may be NULL. */
bool engine_read_for(Arena *arena, const Node *name, InferenceTask task, const char *vendor,
                     InferenceEngine *engine, Error *error);
bool engine_takes(const InferenceEngine *engine, NumberFormat weights);
/* Its defaults on this device. */
const EngineLimits *engine_limits(const InferenceEngine *engine, const Device *device);

#endif
