/* What a replica keeps on its tightest GPU, and so how much its cache of keys and values holds. */
#ifndef MODELS_JOBS_GENERATION_CACHE_H
#define MODELS_JOBS_GENERATION_CACHE_H

#include "models/jobs/generation/replica.h"

typedef struct {
    bool fits;
    double weight_bytes, activation_bytes, logit_bytes, runtime_bytes;
    double cache_bytes;       /* that the engine sets aside; when it does not fit, that it would need */
    double least_cache_bytes; /* without which it cannot serve these requests */
    double untouched_bytes;   /* of the GPU, that memory_fraction keeps from it */
    double cache_tokens;      /* of requests of the mean length; INFINITY where nothing limits them */
    double longest_context;   /* tokens of one request alone; INFINITY likewise */
} ReplicaMemory;

/* `at_once` is the most requests that the load can put in a replica. */
ReplicaMemory replica_memory(Arena *arena, const Replica *replica, int at_once);

static inline double replica_held_bytes(const ReplicaMemory *memory) {
    return memory->weight_bytes + memory->activation_bytes + memory->logit_bytes + memory->cache_bytes;
}

#endif
