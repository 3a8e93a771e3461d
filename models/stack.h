/* A software stack as data: what it does, what it offers, and what its host code costs.
 * stacks/NAME.yaml holds each one. */
#ifndef MODELS_STACK_H
#define MODELS_STACK_H

#include "models/kernels/cost.h"

typedef struct {
    Origin origin;
    bool compile, fused_norm, chunked_loss, overlap_data, overlap_tensor;
    bool fp32_gradients;
    AttentionKernel attention; /* the newest that it can use */
} StackDefaults;

typedef struct {
    Origin origin;
    const char *name;
    const char *label; /* for people: PyTorch */
    StackDefaults defaults;
} Stack;

/* The keys under `software.tuning`. */
extern const KeyTable stack_tuning_keys;

/* `name` is a scalar, or NULL for the default stack; `tuning` is a map or NULL. */
bool stack_read(Arena *arena, const Node *name, const Node *tuning, Stack *stack, Error *error);
Notes stack_names(Arena *arena);

#endif
