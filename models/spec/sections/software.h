/* The `software` section: the stack and its options. */
#ifndef MODELS_SPEC_SECTIONS_SOFTWARE_H
#define MODELS_SPEC_SECTIONS_SOFTWARE_H

#include "models/collectives/transfer.h"
#include "models/kernels/cost.h"

typedef enum {
    LAYOUT_NCHW,
    LAYOUT_NHWC
} ImageLayout;

typedef struct {
    Origin origin;
    const Node *stack_name;
    const Node *tuning;
    AttentionKernel attention;
    bool compile, fused_norm, chunked_loss, overlap_data, overlap_tensor;
    ImageLayout layout;
    Algorithm collective_algorithm;
} SoftwareSpec;

extern const KeyTable software_keys;
/* How scenarios spell the enums. Each list ends in NULL. */
extern const char *const image_layout_names[];

#endif
