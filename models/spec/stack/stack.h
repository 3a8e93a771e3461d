/* A software stack as data: what it does, what it offers, and what its host code costs.
 * stacks/NAME.yaml holds each one, and stack.c says what each field means. */
#ifndef MODELS_SPEC_STACK_STACK_H
#define MODELS_SPEC_STACK_STACK_H

#include "models/kernels/convolution.h"
#include "models/spec/rl/spec.h"
#include "models/spec/stack/requires.h"

typedef enum {
    FUSED_WHEN_COMPILED,
    FUSED_UNLESS_NAMED,
    FUSED_ALWAYS
} FusedOptimizer;

typedef struct {
    Origin origin;
    bool compile, fused_norm, chunked_loss, overlap_data, overlap_tensor;
    bool fp32_gradients, liger, offloads_activations, master_weights;
    FusedOptimizer fused_optimizer;
    int overlap_data_from_zero;
    const char *overlap_switch; /* "" for none */
    AttentionKernel attention;  /* the newest that it can use */
} StackDefaults;

/* What a plan search may choose. A plan that the user writes out is simulated whatever the stack offers. */
typedef struct {
    Origin origin;
    bool tensor, sequence, pipeline, interleaving, zero_bubble, context, expert, hybrid_sharding;
    bool selective_recompute, per_op_recompute;
    bool deepspeed;
    int highest_zero, highest_zero_with_pipeline;
} StackOffers;

/* A stack has two sets of these: without and with `software.compile`. */
typedef struct {
    Origin origin;
    double launch_s;
    double pointwise_traffic;
    double saved_activations;
    double fp8_cast_bytes;
    double loss_traffic_bytes, loss_saved_bytes, loss_peak_bytes, chunked_loss_bytes;
    bool fused_pointwise, fused_rotary, fused_softmax;
} StackKernels;

typedef struct {
    Origin origin;
    StackKernels eager, compiled;
    double collective_launch_s, micro_batch_s, step_s;
    double matmul_time, optimizer_traffic, collective_time, overlapped_collective_time, tensor_overlap_share;
    double network_time, pipeline_time, long_softmax_traffic, expert_load_spread;
    double sharded_tensor_s, sharded_copies, host_update_bytes_per_s;
    double bucket_bytes, bucket_bytes_per_rank;
    double fragmentation, checkpoint_fragmentation, outgrown_logits, runtime_bytes, communicator_bytes,
        sharding_buffer_bytes, update_scratch_bytes;
    double fp8_weight_bytes, host_process_bytes;
    bool fused_projections, pads_vocabulary, fused_accumulation, keeps_dummy_gradients, persistent_gradients,
        recompute_stops_early, loss_follows_model, softmax_needs_four_heads;
    bool overlaps_tensor_backward, regathers_input, caches_fp8_weights;
    bool casts_master_weights, zero2_shards_weights, overlaps_weight_gather, zero1_all_reduces;
    bool overlaps_interleaved_sends, pipeline_blocks_host, scatters_pipeline_sends, balances_stages;
    double master_tensor_s, dequantise_traffic, prefetched_parameters;
    bool autocasts, library_models, fp32_adapters, fused_adapters, fused_gates, loops_over_experts,
        keeps_experts_whole;
    bool defers_sharded_reduction, scatters_in_precision, zero2_all_reduces, joins_shard_groups_each_pass;
    bool keeps_ends_gathered, copies_gradient_buckets, sums_host_gradients_on_device;
    ConvolutionTuning convolution;
} StackTuning;

typedef struct {
    Origin origin; /* its node is the file merged over its bases */
    const char *name;
    const char *label; /* for people: PyTorch */
    const char *description;
    const char *source;
    const char *alternative, *transformer_alternative;
    StackDefaults defaults;
    StackOffers offers;
    StackRequirements requirements;
    RlTuning rl;
    StackTuning tuning; /* last, so that the keys above stay within SPEC_LIMIT_BYTES */
} Stack;

extern const KeyTable stack_keys;
/* The keys under `software.tuning`. */
extern const KeyTable stack_tuning_keys;

/* `name` is a scalar, or NULL for the default stack; `tuning` is a map or NULL. */
bool stack_read(Arena *arena, const Node *name, const Node *tuning, Stack *stack, Error *error);
/* The same stack under software.sharding: deepspeed, which `stack` offers. */
bool stack_under_deepspeed(Arena *arena, const Node *tuning, Stack *stack, Error *error);
/* The stack in one of `files`, over its bases. Between them they must state every key. */
bool stack_load(Arena *arena, const EmbeddedFiles *files, const char *name, Stack *stack, Error *error);
Strings stack_names(Arena *arena);

extern const char *const attention_names[]; /* by AttentionKernel; ends in NULL */

#endif
