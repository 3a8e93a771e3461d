/* What each optimizer keeps for a parameter. */
#ifndef MODELS_SPEC_OPTIMIZER_H
#define MODELS_SPEC_OPTIMIZER_H

#include "models/spec/job.h"

typedef struct {
    double moment_bytes;
    bool master;       /* it updates an fp32 copy of 16-bit weights */
    double root_bytes; /* of the second moment's square root, which an update that is not fused writes out */
} OptimizerTraits;

static inline OptimizerTraits optimizer_traits(Optimizer optimizer) {
    static const OptimizerTraits traits[] = {
        [OPTIMIZER_ADAM] = {8, true, 4},       [OPTIMIZER_ADAM_BF16] = {4, false, 2},
        [OPTIMIZER_ADAM_8BIT] = {2, false, 0}, [OPTIMIZER_SGD] = {4, true, 0},
        [OPTIMIZER_RMSPROP] = {4, true, 4},
    };
    return traits[optimizer];
}

/* The weight as the optimizer keeps it, and its moments. */
static inline double optimizer_kept_bytes(Optimizer optimizer) {
    OptimizerTraits traits = optimizer_traits(optimizer);
    return (traits.master ? 4 : 2) + traits.moment_bytes;
}

#endif
