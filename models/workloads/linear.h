/* A linear layer with all that can happen to one: tensor and sequence parallelism, autocast, FP8, FP4, LoRA
 * and QLoRA. */
#ifndef MODELS_WORKLOADS_LINEAR_H
#define MODELS_WORKLOADS_LINEAR_H

#include "models/workloads/layer_builder.h"

typedef enum {
    SPLIT_NONE,    /* it needs no collective of its own */
    SPLIT_OUTPUTS, /* each tensor-parallel rank makes some outputs from the whole input */
    SPLIT_INPUTS,  /* each has some inputs, and the results are summed */
} Split;

typedef struct {
    const char *name;
    double tokens, inputs, outputs; /* on this rank; for experts, those of each */
    int experts;                    /* on this rank; 0 for an ordinary layer */
    int idle_experts;               /* of those, which get no token and whose weights are not read */
    Split split;
    bool bias;
    bool shares_input; /* with the linear layer before it, which saved it; their input gradients are added */
    bool input_saved;  /* by whatever made it */
    bool plain;        /* never FP8, quantised or adapted: heads and routers */
    LoraTargets narrowest; /* the narrowest training.lora_targets that gives it an adapter */
    bool tied;             /* its weights are the embedding's */
} Linear;

LayerEntry *layer_linear(LayerBuilder *builder, Linear linear);

#endif
