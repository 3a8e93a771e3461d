/* The `parallel` section: how a job is split over the GPUs. */
#ifndef MODELS_SPEC_SECTIONS_PARALLEL_H
#define MODELS_SPEC_SECTIONS_PARALLEL_H

#include "sim/document/keys.h"

typedef enum {
    SCHEDULE_1F1B,
    SCHEDULE_GPIPE,
    SCHEDULE_ZERO_BUBBLE
} Schedule;
typedef enum {
    EXCHANGE_RING,
    EXCHANGE_ALL_TO_ALL
} ContextExchange;
/* With `search`, the given keys are pinned and a plan search fills in the others. */
typedef struct {
    Origin origin;
    bool search;
    int data, tensor, pipeline, context, expert;
    bool sequence;
    ContextExchange context_exchange;
    Schedule schedule;
    int chunks;
    int zero;
    int shard_group; /* 0: all the data × context ranks */
    double headroom; /* a share of each GPU's memory; negative until an answer fills in the default */
} ParallelSpec;

extern const KeyTable parallel_keys;
/* How scenarios spell the enums. Each list ends in NULL. */
extern const char *const schedule_names[];
extern const char *const context_exchange_names[];

#endif
