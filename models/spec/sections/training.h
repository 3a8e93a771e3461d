/* The `training` section: the batch, the arithmetic and the length of the job. */
#ifndef MODELS_SPEC_SECTIONS_TRAINING_H
#define MODELS_SPEC_SECTIONS_TRAINING_H

#include "models/spec/lengths/lengths.h"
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
typedef enum {
    STORAGE_FP32,
    STORAGE_BF16,
    STORAGE_FP16,
    STORAGE_FP8,
    STORAGE_FP4
} Storage;
typedef enum {
    FP8_SCALING_TENSOR,
    FP8_SCALING_ROW,
    FP8_SCALING_BLOCK
} Fp8Scaling;
typedef enum {
    ATTENTION_AS_PRECISION,
    ATTENTION_IN_FP8
} AttentionPrecision;
typedef enum {
    LORA_ALL,
    LORA_ATTENTION,
    LORA_QKV,
    LORA_QV
} LoraTargets;
typedef enum {
    OBJECTIVE_NEXT_TOKEN,
    OBJECTIVE_DPO
} TrainingObjective;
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
    const Node *offload_node; /* a word or a list, which the next two are read from */
    Offload offload;
    bool offloads_activations;
    bool dropout;
    Storage weights; /* models/spec/weights.h gives their sizes */
    bool autocast, fused_optimizer;
    bool fp32_adapters; /* no key: it follows from the stack and the optimizer */
    Fp8Scaling fp8_scaling;
    AttentionPrecision attention_precision;
    int recompute_layers; /* of each pipeline stage; 0 for all */
    LoraTargets lora_targets;
    double lora_dropout;
    TrainingObjective objective;
    bool packing, padding_free, group_by_length;
    const Node *lengths_node;
    Lengths lengths; /* before the cut at seq_len; a mean of 0 when every sample fills it */
} TrainingSpec;

extern const KeyTable training_keys;
/* How scenarios spell the enums. Each list ends in NULL. */
extern const char *const optimizer_names[];
extern const char *const gradients_names[];
extern const char *const recompute_names[];
extern const char *const finetune_names[];
extern const char *const offload_names[]; /* by Offload, and then "activations" */
extern const char *const storage_names[];
extern const char *const fp8_scaling_names[];
extern const char *const attention_precision_names[];
extern const char *const lora_targets_names[];
extern const char *const training_objective_names[];

#endif
