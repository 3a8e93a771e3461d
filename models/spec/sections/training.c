#include "models/spec/sections/training.h"

const char *const optimizer_names[] = {"adam", "adam-bf16", "adam-8bit", "sgd", "rmsprop", NULL};
const char *const gradients_names[] = {"bf16", "fp16", "fp32", NULL};
const char *const recompute_names[] = {"none", "selective", "per-op", "full", NULL};
const char *const finetune_names[] = {"full", "lora", "qlora", NULL};
const char *const offload_names[] = {"none", "optimizer", "all", "activations", NULL};
const char *const storage_names[] = {"fp32", "bf16", "fp16", "fp8", "fp4", NULL};
const char *const fp8_scaling_names[] = {"tensor", "row", "block", NULL};
const char *const attention_precision_names[] = {"default", "fp8", NULL};
const char *const lora_targets_names[] = {"all", "attention", "qkv", "qv", NULL};
const char *const training_objective_names[] = {"sft", "dpo", NULL};

static const char *const type_aliases[] = {"bfloat16", "bf16", "float16", "fp16", "float32", "fp32",
                                           "float8",   "fp8",  "nvfp4",   "fp4",  NULL};
static const char *const gradient_aliases[] = {"bfloat16", "bf16", "float16", "fp16",
                                               "float32",  "fp32", NULL};
static const char *const optimizer_aliases[] = {
    "adamw",      "adam",      "adamw-torch",    "adam",      "adamw-bf16",       "adam-bf16",
    "adamw-8bit", "adam-8bit", "adamw-bnb-8bit", "adam-8bit", "paged-adamw-8bit", "adam-8bit",
    NULL};
static const char *const recompute_aliases[] = {"true", "full", "yes",  "full", "on",   "full", "false",
                                                "none", "no",   "none", "off",  "none", NULL};
static const char *const offload_aliases[] = {"false", "none", "no", "none", "off", "none", NULL};
static const char *const fp8_scaling_aliases[] = {"tensorwise", "tensor", "rowwise", "row",
                                                  "blockwise",  "block",  NULL};
static const char *const attention_precision_aliases[] = {"bf16", "default", "fp16", "default", NULL};
static const char *const lora_targets_aliases[] = {"all-linear", "all", "qkvo", "attention", NULL};
static const char *const objective_aliases[] = {"pretraining", "sft", NULL};

static const Key training_rows[] = {
    {KEY("seq_len", KEY_INT, TrainingSpec, seq_len), .minimum = 1, .maximum = 1 << 24,
     .help = "Tokens in a sequence; by default 4,096, or the model's limit if that is lower."},
    {KEY("image_size", KEY_INT, TrainingSpec, image_size), .minimum = 1, .maximum = 1 << 14,
     .help = "Pixels along each side of an image; by default the model's."},
    {KEY("global_batch", KEY_INT, TrainingSpec, global_batch), .minimum = 1, .maximum = 1e9,
     .help = "Sequences or images (not tokens) in an optimizer step; by default about 256."},
    {KEY("micro_batch", KEY_INT, TrainingSpec, micro_batch), .minimum = 1, .maximum = 1 << 20,
     .help = "Sequences or images on one GPU in one pass; chosen when it is missing."},
    {KEY("accumulation", KEY_INT, TrainingSpec, accumulation), .minimum = 1, .maximum = 1 << 16,
     .help = "Micro-batches in an optimizer step, in place of global_batch."},
    {KEY("tokens", KEY_NUMBER, TrainingSpec, tokens), .minimum = 1, .maximum = 1e18,
     .help = "The length of the whole job, in tokens."},
    {KEY("samples", KEY_NUMBER, TrainingSpec, samples), .minimum = 1, .maximum = 1e18,
     .help = "The length of the whole job, in sequences, images or environment steps."},
    {KEY("steps", KEY_NUMBER, TrainingSpec, steps), .minimum = 1, .maximum = 1e12,
     .help = "The length of the whole job, in optimizer steps or rollouts."},
    {KEY("epochs", KEY_NUMBER, TrainingSpec, epochs), .minimum = 1e-6, .maximum = 1e6,
     .help = "The length of the whole job, in passes over the data set."},
    {KEY("precision", KEY_CHOICE, TrainingSpec, precision), .choices = precision_names,
     .aliases = type_aliases,
     .help = "The type of the arithmetic; by default bf16, or fp16 on a GPU without it."},
    {KEY("optimizer", KEY_CHOICE, TrainingSpec, optimizer), .choices = optimizer_names,
     .aliases = optimizer_aliases,
     .help = "The optimizer, and so its state for each weight; by default adam."},
    {KEY("gradients", KEY_CHOICE, TrainingSpec, gradients), .choices = gradients_names,
     .aliases = gradient_aliases,
     .help = "How gradients are kept and reduced; by default as the stack does, but in 16 bits with "
             "adam-bf16 and adam-8bit."},
    {KEY("recompute", KEY_CHOICE, TrainingSpec, recompute), .choices = recompute_names,
     .aliases = recompute_aliases,
     .help = "Which activations the backward pass computes again, to save memory."},
    {KEY("finetune", KEY_CHOICE, TrainingSpec, finetune), .choices = finetune_names,
     .help = "Whether all weights train, or only low-rank adapters; by default full."},
    {KEY("lora_rank", KEY_INT, TrainingSpec, lora_rank), .minimum = 1, .maximum = 4096,
     .help = "The rank of the lora or qlora adapters; by default 16."},
    {KEY("offload", KEY_TREE, TrainingSpec, offload_node), .choices = offload_names,
     .aliases = offload_aliases,
     .help = "What lives in host memory: the optimizer, all state, or checkpointed activations; by default "
             "none."},
    {KEY("dropout", KEY_BOOL, TrainingSpec, dropout),
     .help = "Whether the model trains with dropout; by default false."},
    {KEY("fused_optimizer", KEY_BOOL, TrainingSpec, fused_optimizer),
     .help = "Whether the update is one kernel, without a temporary as large as a moment; by default as the "
             "stack does."},
    {KEY("weights", KEY_CHOICE, TrainingSpec, weights), .choices = storage_names, .aliases = type_aliases,
     .help = "How weights are stored, fp8 and fp4 only when frozen; by default as the stack does."},
    {KEY("autocast", KEY_BOOL, TrainingSpec, autocast),
     .help = "With false, QLoRA on fp32 weights runs only its 4-bit products in 16 bits."},
    {KEY("fp8_scaling", KEY_CHOICE, TrainingSpec, fp8_scaling), .choices = fp8_scaling_names,
     .aliases = fp8_scaling_aliases,
     .help = "What shares one scale in an FP8 product; by default a whole tensor."},
    {KEY("attention_precision", KEY_CHOICE, TrainingSpec, attention_precision),
     .choices = attention_precision_names, .aliases = attention_precision_aliases,
     .help = "The type of attention's products; by default 16 bits or more."},
    {KEY("recompute_layers", KEY_INT, TrainingSpec, recompute_layers), .minimum = 1, .maximum = 1 << 16,
     .help = "With recompute: full, the layers of each pipeline stage that are recomputed; by default all."},
    {KEY("lora_targets", KEY_CHOICE, TrainingSpec, lora_targets), .choices = lora_targets_names,
     .aliases = lora_targets_aliases, .help = "The linear layers that have adapters; by default all."},
    {KEY("lora_dropout", KEY_NUMBER, TrainingSpec, lora_dropout), .maximum = 0.99,
     .help = "The share of an adapter's inputs that is dropped; by default 0."},
    {KEY("objective", KEY_CHOICE, TrainingSpec, objective), .choices = training_objective_names,
     .aliases = objective_aliases,
     .help = "With dpo, batches count pairs, which a frozen reference scores too; by default sft, the "
             "model's own loss."},
    {KEY("lengths", KEY_TREE, TrainingSpec, lengths_node), .section = &lengths_keys,
     .help = "Tokens in a sample before it is cut at seq_len; by default every sample fills it."},
    {KEY("packing", KEY_BOOL, TrainingSpec, packing), .help = "Whether samples are joined to fill seq_len."},
    {KEY("padding_free", KEY_BOOL, TrainingSpec, padding_free),
     .help = "Whether a micro-batch's samples are joined, and not padded to its longest."},
    {KEY("group_by_length", KEY_BOOL, TrainingSpec, group_by_length),
     .help = "Whether a micro-batch has samples of like length."},
};
const KeyTable training_keys = KEY_TABLE(TrainingSpec, training_rows);
