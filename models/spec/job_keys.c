#include <limits.h>

#include "models/spec/job_names.h"

const char *const optimizer_names[] = {"adam", "adam-bf16", "adam-8bit", "sgd", "rmsprop", NULL};
const char *const gradients_names[] = {"bf16", "fp16", "fp32", NULL};
const char *const recompute_names[] = {"none", "selective", "per-op", "full", NULL};
const char *const finetune_names[] = {"full", "lora", "qlora", NULL};
const char *const offload_names[] = {"none", "optimizer", "all", NULL};
const char *const schedule_names[] = {"1f1b", "gpipe", "zero-bubble", NULL};
const char *const context_exchange_names[] = {"ring", "all-to-all", NULL};
const char *const image_layout_names[] = {"nchw", "nhwc", NULL};
const char *const attention_names[] = {"unfused", "flash1", "flash2", "flash3", NULL};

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
     .help = "The type of the arithmetic; by default bf16, or fp16 on a GPU without it."},
    {KEY("optimizer", KEY_CHOICE, TrainingSpec, optimizer), .choices = optimizer_names,
     .help = "The optimizer, and so its state for each weight; by default adam."},
    {KEY("gradients", KEY_CHOICE, TrainingSpec, gradients), .choices = gradients_names,
     .help = "How gradients are kept and reduced; by default as the stack does, but in 16 bits with "
             "adam-bf16 and adam-8bit."},
    {KEY("recompute", KEY_CHOICE, TrainingSpec, recompute), .choices = recompute_names,
     .help = "Which activations the backward pass computes again, to save memory."},
    {KEY("finetune", KEY_CHOICE, TrainingSpec, finetune), .choices = finetune_names,
     .help = "Whether all weights train, or only low-rank adapters; by default full."},
    {KEY("lora_rank", KEY_INT, TrainingSpec, lora_rank), .minimum = 1, .maximum = 4096,
     .help = "The rank of the lora or qlora adapters; by default 16."},
    {KEY("offload", KEY_CHOICE, TrainingSpec, offload), .choices = offload_names,
     .help = "Which state lives in host memory; by default none."},
    {KEY("dropout", KEY_BOOL, TrainingSpec, dropout),
     .help = "Whether the model trains with dropout; by default false."},
};
const KeyTable training_keys = KEY_TABLE(TrainingSpec, training_rows);

static const Key parallel_rows[] = {
    {KEY("search", KEY_BOOL, ParallelSpec, search),
     .help = "Whether the keys not given are searched for the fastest plan that fits."},
    {KEY("data", KEY_INT, ParallelSpec, data), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "Data-parallel replicas; by default the GPUs left over."},
    {KEY("tensor", KEY_INT, ParallelSpec, tensor), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs that split each matrix product."},
    {KEY("pipeline", KEY_INT, ParallelSpec, pipeline), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "Pipeline stages that split the layers."},
    {KEY("context", KEY_INT, ParallelSpec, context), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs that split each sequence."},
    {KEY("expert", KEY_INT, ParallelSpec, expert), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs of a stage that split the experts."},
    {KEY("sequence", KEY_BOOL, ParallelSpec, sequence),
     .help = "Whether tensor ranks also split the norms and residuals by token."},
    {KEY("context_exchange", KEY_CHOICE, ParallelSpec, context_exchange), .choices = context_exchange_names,
     .help = "How context ranks share attention; by default ring."},
    {KEY("schedule", KEY_CHOICE, ParallelSpec, schedule), .choices = schedule_names,
     .help = "The order of a pipeline's passes; by default 1f1b."},
    {KEY("chunks", KEY_INT, ParallelSpec, chunks), .minimum = 1, .maximum = 1024,
     .help = "Groups of layers on each stage; more than one interleaves them."},
    {KEY("zero", KEY_INT, ParallelSpec, zero), .minimum = 0, .maximum = 3,
     .help = "What is sharded: 1 optimizer state, 2 also gradients, 3 also weights (FSDP)."},
    {KEY("shard_group", KEY_INT, ParallelSpec, shard_group), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "Ranks that one copy is sharded over; by default all data and context ranks."},
};
const KeyTable parallel_keys = KEY_TABLE(ParallelSpec, parallel_rows);

static const Key software_rows[] = {
    {KEY("stack", KEY_TREE, SoftwareSpec, stack_name),
     .help = "The training software, by name; by default pytorch."},
    {KEY("tuning", KEY_TREE, SoftwareSpec, tuning), .section = &stack_tuning_keys,
     .help = "Corrections to the stack's fitted costs."},
    {KEY("attention", KEY_CHOICE, SoftwareSpec, attention), .choices = attention_names,
     .help = "The attention kernel; by default the newest that stack and GPU share."},
    {KEY("compile", KEY_BOOL, SoftwareSpec, compile), .help = "Whether a compiler fuses the small kernels."},
    {KEY("fused_norm", KEY_BOOL, SoftwareSpec, fused_norm), .help = "Whether each norm is one kernel."},
    {KEY("chunked_loss", KEY_BOOL, SoftwareSpec, chunked_loss),
     .help = "Whether the loss is taken in pieces, without holding all the logits."},
    {KEY("overlap_data", KEY_BOOL, SoftwareSpec, overlap_data),
     .help = "Whether data-parallel traffic overlaps with arithmetic."},
    {KEY("overlap_tensor", KEY_BOOL, SoftwareSpec, overlap_tensor),
     .help = "Whether tensor-parallel traffic overlaps with arithmetic."},
    {KEY("layout", KEY_CHOICE, SoftwareSpec, layout), .choices = image_layout_names,
     .help = "The order of an image's axes in memory; by default nchw."},
    {KEY("collective_algorithm", KEY_CHOICE, SoftwareSpec, collective_algorithm), .choices = algorithm_names,
     .help = "How collectives move their data; by default the fastest way."},
};
const KeyTable software_keys = KEY_TABLE(SoftwareSpec, software_rows);

static const Key simulation_rows[] = {
    {KEY("steps", KEY_INT, SimulationSpec, steps), .minimum = 1, .maximum = 10000,
     .help = "Steps recorded after the warm-up; by default 1, or 10 with jitter."},
    {KEY("seed", KEY_INT, SimulationSpec, seed), .minimum = 0, .maximum = INT_MAX,
     .help = "The seed of all random draws; by default 1."},
    {KEY("jitter", KEY_NUMBER, SimulationSpec, jitter), .minimum = 0, .maximum = 1,
     .help = "The standard deviation of a kernel's time over its mean; by default 0."},
    {KEY("fold", KEY_BOOL, SimulationSpec, fold),
     .help = "Whether one simulated rank stands for all that behave alike; by default true."},
};
const KeyTable simulation_keys = KEY_TABLE(SimulationSpec, simulation_rows);
