/* A LoRA adapter's operators, which join the open entry of the linear layer beside it. */
#ifndef MODELS_WORKLOADS_ADAPTER_H
#define MODELS_WORKLOADS_ADAPTER_H

#include "models/workloads/layer_builder.h"

typedef struct {
    const char *name;
    double copies; /* one for each expert */
    double tokens, inputs, outputs;
} Adapter;

void adapter_forward(LayerBuilder *builder, Adapter adapter);
void adapter_backward(LayerBuilder *builder, Adapter adapter);
/* For each element of its input. `shared`: another operator keeps that input already. */
double adapter_saved_bytes(const LayerBuilder *builder, bool shared);

#endif
