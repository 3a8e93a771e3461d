#include "models/jobs/generation/cache.h"

#include <math.h>

#include "models/spec/workloads/transformer_layers.h"

#define LOGIT_BYTES 12 /* in 16 bits, then in fp32 beside their sorted copy */
#define SCORE_BYTES 4  /* unfused, in fp32; twice that in eager PyTorch, which copies them */
#define ENDLESS_TOKENS 1e9

typedef struct {
    int first, count;
} StageLayers;

static double layer_parameters(const Layer *layer) {
    return layer->weights[WEIGHTS_DENSE].trained + layer->weights[WEIGHTS_EXPERT].trained;
}

static double stage_weight_bytes(const Replica *replica, StageLayers stage) {
    const Layer *const *layers = replica->one_token.layers.items;
    int last = replica->one_token.layers.count - 1;
    bool holds_table =
        stage.first == 0 && (!replica->engine->table_on_host || replica->device->unified_memory);
    double plain = holds_table ? layer_parameters(layers[0]) : 0, blocks = 0;
    if (stage.first + stage.count == last - 1) {
        plain += layer_parameters(layers[last]) + (holds_table ? 0 : layers[last]->tied_parameters);
    }
    for (int i = stage.first; i < stage.first + stage.count; i++) {
        blocks += layer_parameters(layers[i + 1]);
    }
    return plain * replica->plain_bytes + blocks * replica->weight_bytes;
}

static double request_bytes(const Replica *replica, StageLayers stage, double tokens) {
    return replica->inference->task == TASK_EMBED
               ? 0
               : transformer_cache_bytes(&replica->job->model.transformer, stage.first, stage.count,
                                         replica->layout.tensor, tokens, replica->value_bytes);
}

static double longest_context(const Replica *replica, StageLayers stage, double room_bytes) {
    if (request_bytes(replica, stage, ENDLESS_TOKENS) <= room_bytes) {
        return INFINITY;
    }
    double low = 0, high = ENDLESS_TOKENS;
    while (high - low > 1) {
        double middle = floor((low + high) / 2);
        *(request_bytes(replica, stage, middle) <= room_bytes ? &low : &high) = middle;
    }
    return low;
}

/* An engine with a pool measures this at its limits, whatever the load. */
static double largest_pass_tokens(const Replica *replica, double requests) {
    const InferenceSpec *inference = replica->inference;
    const InferenceEngine *engine = replica->engine;
    bool cuts = engine->batching == BATCHING_CHUNKED || engine->batching == BATCHING_PROMPTS_FIRST;
    double tokens = fmax(inference->max_batch_tokens, cuts ? 0 : inference->prompt.max);
    tokens =
        inference->memory_fraction > 0 && engine->pool != POOL_AS_ASKED && inference->task == TASK_GENERATE
            ? tokens
            : fmin(tokens, fmax(engine->piece_tokens, requests * inference->prompt.max));
    return engine->piece_tokens > 0 ? fmin(tokens, engine->piece_tokens) : tokens;
}

static void add_working_memory(Arena *arena, const Replica *replica, double requests, double longest,
                               ReplicaMemory *memory) {
    double tokens = largest_pass_tokens(replica, requests);
    Network network = replica_network(arena, replica, tokens);
    for (int i = 0; i < network.layers.count; i++) {
        const Operators *operators = &network.layers.items[i]->forward;
        double bytes = 0;
        for (const Operator *step = operators->items; step < operators->items + operators->count; step++) {
            if (step->kind == OPERATOR_ALLOCATE && step->bytes > 0) {
                bytes += step->bytes * replica->engine->activation_share;
            } else if (step->attention && step->attention->kernel == ATTENTION_UNFUSED) {
                bytes += step->attention->heads * tokens * SCORE_BYTES *
                         (replica->engine->fused ? longest : 2 * replica->inference->prompt.max);
            }
        }
        memory->activation_bytes = fmax(memory->activation_bytes, bytes);
    }
    if (replica->inference->task == TASK_GENERATE) {
        memory->logit_bytes = fmin(requests, tokens) * replica->job->model.transformer.vocab * LOGIT_BYTES;
    }
}

/* Sets `untouched_bytes`, and gives what is left for the cache. */
static double cache_room_bytes(const Replica *replica, PoolRule rule, ReplicaMemory *memory) {
    double total = replica->memory_bytes, fraction = replica->inference->memory_fraction;
    double working = memory->activation_bytes + memory->logit_bytes;
    double free_bytes = total - memory->weight_bytes - memory->runtime_bytes - working;
    memory->untouched_bytes = rule == POOL_OF_ALL      ? (1 - fraction) * total
                              : rule == POOL_OF_STATIC ? fmax(0, (1 - fraction) * total - working)
                              : rule == POOL_OF_FREE   ? fmax(0, (1 - fraction) * free_bytes)
                                                       : 0;
    return floor(free_bytes - memory->untouched_bytes - 1);
}

ReplicaMemory replica_memory(Arena *arena, const Replica *replica, int at_once) {
    const InferenceSpec *inference = replica->inference;
    ReplicaLayout layout = replica->layout;
    PoolRule rule = inference->task == TASK_EMBED ? POOL_AS_ASKED : replica->engine->pool;
    double requests = rule == POOL_AS_ASKED ? fmin(at_once, inference->max_batch) : inference->max_batch;
    double outputs = inference->task == TASK_GENERATE;
    double longest = inference->prompt.max + outputs * inference->output.max;
    double usual = inference->prompt.mean + outputs * inference->output.mean;
    int groups = (layout.tensor > 1) + (layout.expert > 1) + (layout.pipeline > 1);
    ReplicaMemory common = {.runtime_bytes = replica->engine->runtime_bytes +
                                             groups * replica->engine->communicator_bytes};
    add_working_memory(arena, replica, requests, longest, &common);

    ReplicaMemory tightest = {0};
    double least_spare_bytes = INFINITY, cache_tokens = INFINITY, context = INFINITY;
    int layers = replica->one_token.layers.count - 2;
    for (int index = 0; index < layout.pipeline; index++) {
        StageLayers stage = {(int)((long)layers * index / layout.pipeline), 0};
        stage.count = (int)((long)layers * (index + 1) / layout.pipeline) - stage.first;
        ReplicaMemory memory = common;
        memory.weight_bytes = stage_weight_bytes(replica, stage);
        memory.least_cache_bytes =
            request_bytes(replica, stage, longest) * (rule == POOL_AS_ASKED ? requests : 1);
        double room_bytes = cache_room_bytes(replica, rule, &memory);
        memory.fits = room_bytes >= memory.least_cache_bytes;
        memory.cache_bytes = memory.fits && rule != POOL_AS_ASKED ? room_bytes : memory.least_cache_bytes;
        cache_tokens = fmin(cache_tokens, usual * room_bytes / request_bytes(replica, stage, usual));
        context = fmin(context, longest_context(replica, stage, room_bytes));
        if (room_bytes - memory.least_cache_bytes < least_spare_bytes) {
            least_spare_bytes = room_bytes - memory.least_cache_bytes;
            tightest = memory;
        }
    }
    tightest.cache_tokens =
        tightest.fits && rule != POOL_AS_ASKED && !inference->boundless ? floor(cache_tokens) : INFINITY;
    tightest.longest_context = context;
    return tightest;
}
