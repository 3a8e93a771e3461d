/* The `training` section: the batch, the arithmetic and the length of the job. */
#ifndef MODELS_SPEC_SECTIONS_TRAINING_H
#define MODELS_SPEC_SECTIONS_TRAINING_H

#include "topologies/device.h"

#define MOST_SAMPLES_IN_BATCH 16777216

typedef enum {
    OPTIMIZER_ADAM,
    OPTIMIZER_ADAM_BF16,
    OPTIMIZER_ADAM_8BIT,
    OPTIMIZER_SGD,
    OPTIMIZER_RMSPROP
} Optimizer;
typedef enum {
    GRADIENTS_BF16,
    GRADIENTS_FP16,
    GRADIENTS_FP32
} Gradients;
typedef enum {
    RECOMPUTE_NONE,
    RECOMPUTE_SELECTIVE,
    RECOMPUTE_PER_OP,
    RECOMPUTE_FULL
} Recompute;
typedef enum {
    FINETUNE_FULL,
    FINETUNE_LORA,
    FINETUNE_QLORA
} Finetune;
typedef enum {
    OFFLOAD_NONE,
    OFFLOAD_OPTIMIZER,
    OFFLOAD_ALL
} Offload;
typedef struct {
    Origin origin;
    int seq_len;
    int image_size;
    int global_batch; /* 0 while it waits for the plan, when `accumulation` replaces it */
    int micro_batch;  /* 0 until it is chosen */
    int accumulation;
    double tokens, samples, steps, epochs; /* the whole job; at most one is not 0 */
    Precision precision;
    Optimizer optimizer;
    Gradients gradients;
    Recompute recompute;
    Finetune finetune;
    int lora_rank;
    Offload offload;
    bool dropout;
} TrainingSpec;

extern const KeyTable training_keys;
/* How scenarios spell the enums. Each list ends in NULL. */
extern const char *const optimizer_names[];
extern const char *const gradients_names[];
extern const char *const recompute_names[];
extern const char *const finetune_names[];
extern const char *const offload_names[];

#endif
