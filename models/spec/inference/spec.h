/* The `inference` section: an engine that generates or embeds, and the requests that it gets. */
#ifndef MODELS_SPEC_INFERENCE_SPEC_H
#define MODELS_SPEC_INFERENCE_SPEC_H

#include "models/spec/lengths/lengths.h"
#include "topologies/cluster.h"

#define INFERENCE_LIMIT_REQUESTS 10000000
#define INFERENCE_LIMIT_BATCH 65536

typedef struct InferenceEngine InferenceEngine; /* models/spec/inference/engine.h */

typedef enum {
    TASK_GENERATE,
    TASK_EMBED
} InferenceTask;

typedef enum {
    FORMAT_BF16,
    FORMAT_FP16,
    FORMAT_FP8, /* the last that a cache may have */
    FORMAT_FP4,
    FORMAT_INT8,
    FORMAT_INT4,
    FORMAT_Q4_K_M,
    FORMAT_Q8_0,
    FORMAT_COUNT
} NumberFormat;

/* 0 for none. */
typedef struct {
    Origin origin;
    double first_token_s, output_token_s;
} LatencyTargets;

typedef struct {
    Origin origin;
    const Node *engine_node, *prompt_node, *output_node;
    InferenceTask task;
    NumberFormat weights, kv_cache;
    int batch, concurrency, requests;
    double requests_per_s;
    int max_batch, max_batch_tokens;
    double memory_fraction;
    bool cuda_graphs;
    int shared_prompt_tokens;
    LatencyTargets targets;
    int tensor; /* of language-model RL's generator; 0 until it is chosen */
    /* From here on nothing is a key. */
    InferenceEngine *engine;
    Lengths prompt, output;
    bool boundless; /* memory is no object */
} InferenceSpec;

extern const KeyTable inference_keys;
/* Each ends in NULL. */
extern const char *const inference_task_names[];
extern const char *const number_format_names[];

/* Loads the engine and the lengths of a section that keys_read has read, and fills in the engine's defaults.
 * A `library` is called by a program, and takes longer passes than a server. */
bool inference_resolve(Arena *arena, InferenceSpec *inference, const Device *device, bool library,
                       Notes *assumptions, Notes *notes, Error *error);
const Node *inference_write(Arena *arena, const InferenceSpec *inference);

#endif
