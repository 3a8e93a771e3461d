/* The `software` section: the stack and its options. */
#ifndef MODELS_SPEC_SECTIONS_SOFTWARE_H
#define MODELS_SPEC_SECTIONS_SOFTWARE_H

#include "models/collectives/transfer.h"
#include "models/kernels/cost.h"

typedef enum {
    LAYOUT_NCHW,
    LAYOUT_NHWC
} ImageLayout;
typedef enum {
    SHARDING_FSDP,
    SHARDING_DEEPSPEED
} ShardingLibrary;
typedef enum {
    DISPATCH_ALL_TO_ALL,
    DISPATCH_DEEPEP
} ExpertDispatch;

typedef struct {
    Origin origin;
    const Node *stack_name;
    const Node *tuning;
    AttentionKernel attention;
    bool compile, fused_norm, chunked_loss, overlap_data, overlap_tensor;
    bool liger;
    ShardingLibrary sharding;
    ExpertDispatch expert_dispatch;
    ImageLayout layout;
    Algorithm collective_algorithm;
} SoftwareSpec;

extern const KeyTable software_keys;
/* How scenarios spell the enums. Each list ends in NULL. */
extern const char *const image_layout_names[];
extern const char *const sharding_library_names[];
extern const char *const expert_dispatch_names[];

#endif
