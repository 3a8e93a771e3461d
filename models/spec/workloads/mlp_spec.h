/* A multi-layer perceptron, the usual policy for observations that are vectors. It is a short way to write a
 * layer list, and runs as one. */
#ifndef MODELS_SPEC_WORKLOADS_MLP_SPEC_H
#define MODELS_SPEC_WORKLOADS_MLP_SPEC_H

#include "models/spec/workloads/cnn_spec.h"

typedef struct {
    Origin origin;
    IntList hidden;
    bool separate_critic;
    int features, classes;
} MlpSpec;

extern const KeyTable mlp_keys;

/* Checks the spec, and traces it into `layers`. */
bool mlp_complete(Arena *arena, MlpSpec *spec, CnnSpec *layers, Notes *notes, Error *error);

#endif
