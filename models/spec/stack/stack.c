#include "models/spec/stack/stack.h"

#include <assert.h>
#include <string.h>

#include "sim/base/names.h"

const char *const attention_names[] = {"unfused", "flash1", "flash2", "flash3", NULL};

#define FOLDER "models/stacks/"
#define COMMON_FILE FOLDER "common.yaml"
#define DEFAULT_STACK "pytorch"

extern const EmbeddedFiles models_files;

static const char *const other_names[][2] = {
    {"huggingface", "transformers"},
    {"hugging-face", "transformers"},
    {"hf", "transformers"},
    {"trainer", "transformers"},
    {"trl", "transformers"},
    {"axolotl", "transformers"},
    {"llama-factory", "transformers"},
    {"llamafactory", "transformers"},
    {"ms-swift", "transformers"},
    {"torch", "pytorch"},
    {"fsdp", "pytorch"},
    {"ddp", "pytorch"},
    {"nemo", "megatron"},
    {"megatron-lm", "megatron"},
    {"megatron-core", "megatron"},
    {"jax", "xla"},
    {"maxtext", "xla"},
};

#define FLAG(spec, field, text)                                                                              \
    { KEY(#field, KEY_BOOL, spec, field), .help = (text) }
#define NUMBER(spec, name, field, low, high, text)                                                           \
    { KEY(name, KEY_NUMBER, spec, field), .minimum = (low), .maximum = (high), .help = (text) }
#define QUANTITY(spec, name, field, in_unit, high, text)                                                     \
    { KEY(name, KEY_NUMBER, spec, field), .unit = (in_unit), .maximum = (high), .help = (text) }

static const char *const fused_optimizer_names[] = {"when-compiled", "unless-named", "always", NULL};

static const Key default_rows[] = {
    FLAG(StackDefaults, compile, "The default of software.compile."),
    FLAG(StackDefaults, fused_norm, "The default of software.fused_norm."),
    FLAG(StackDefaults, chunked_loss, "The default of software.chunked_loss."),
    FLAG(StackDefaults, overlap_data, "The default of software.overlap_data."),
    FLAG(StackDefaults, overlap_tensor, "The default of software.overlap_tensor."),
    FLAG(StackDefaults, fp32_gradients, "Gradients are kept and reduced in fp32 by default."),
    FLAG(StackDefaults, liger, "The default of software.liger."),
    FLAG(StackDefaults, offloads_activations,
         "Checkpoints wait in host memory, unless training.offload is given."),
    FLAG(StackDefaults, master_weights, "16-bit weights train with adam by default, and not with adam-bf16."),
    {KEY("overlap_data_from_zero", KEY_INT, StackDefaults, overlap_data_from_zero), .maximum = 3,
     .help = "The lowest ZeRO stage at which software.overlap_data is on by default."},
    {KEY("fused_optimizer", KEY_CHOICE, StackDefaults, fused_optimizer), .choices = fused_optimizer_names,
     .help = "When training.fused_optimizer is on by default."},
    {KEY("overlap_switch", KEY_TEXT, StackDefaults, overlap_switch),
     .help = "What switches that overlap on, where the framework leaves it off."},
    {KEY("attention", KEY_CHOICE, StackDefaults, attention), .choices = attention_names,
     .help = "The newest attention kernel that it uses."},
};
static const KeyTable default_keys = KEY_TABLE(StackDefaults, default_rows);

static const Key offer_rows[] = {
    FLAG(StackOffers, tensor, "Tensor parallelism."),
    FLAG(StackOffers, sequence, "Sequence parallelism."),
    FLAG(StackOffers, pipeline, "Pipelines."),
    FLAG(StackOffers, interleaving, "Several chunks on each stage."),
    FLAG(StackOffers, zero_bubble, "The zero-bubble schedule."),
    FLAG(StackOffers, context, "Context parallelism."),
    FLAG(StackOffers, expert, "Expert parallelism."),
    FLAG(StackOffers, hybrid_sharding, "Sharding over part of the data-parallel ranks."),
    FLAG(StackOffers, selective_recompute, "Recomputing the attention core."),
    FLAG(StackOffers, per_op_recompute, "Recomputing operator by operator."),
    FLAG(StackOffers, deepspeed, "software.sharding: deepspeed, which is the deepspeed stack."),
    {KEY("highest_zero", KEY_INT, StackOffers, highest_zero), .maximum = 3,
     .help = "The highest ZeRO stage."},
    {KEY("highest_zero_with_pipeline", KEY_INT, StackOffers, highest_zero_with_pipeline), .maximum = 3,
     .help = "The highest ZeRO stage in a pipeline."},
};
static const KeyTable offer_keys = KEY_TABLE(StackOffers, offer_rows);

static const Key kernel_rows[] = {
    QUANTITY(StackKernels, "launch_time", launch_s, UNIT_SECONDS, 1e-3,
             "The host's time to issue one kernel."),
    NUMBER(StackKernels, "pointwise_traffic", pointwise_traffic, 0.2, 5,
           "The memory traffic of its memory-bound kernels, over that of the operators that rigsim lists."),
    NUMBER(StackKernels, "saved_activations", saved_activations, 0.5, 2,
           "The memory that its activations take, over that of the tensors that rigsim lists."),
    NUMBER(StackKernels, "fp8_cast_bytes", fp8_cast_bytes, 0, 40,
           "Bytes moved to scale and cast one element to FP8."),
    NUMBER(StackKernels, "loss_traffic_bytes", loss_traffic_bytes, 2, 200,
           "Bytes that the loss moves for each logit, forward and backward."),
    NUMBER(StackKernels, "loss_saved_bytes", loss_saved_bytes, 1, 16,
           "Bytes that the loss keeps for each logit until the backward pass."),
    NUMBER(StackKernels, "loss_peak_bytes", loss_peak_bytes, 1, 24,
           "The most bytes that the loss holds for each logit."),
    NUMBER(StackKernels, "chunked_loss_bytes", chunked_loss_bytes, 0, 16,
           "Bytes that a chunked loss still keeps for every logit."),
    FLAG(StackKernels, fused_pointwise, "Bias, activation, dropout and residual additions are fused."),
    FLAG(StackKernels, fused_rotary, "Rotary positions are one kernel."),
    FLAG(StackKernels, fused_softmax,
         "Unfused attention scales, masks and normalises its scores in one kernel."),
};
static const KeyTable kernel_keys = KEY_TABLE(StackKernels, kernel_rows);

static const Key tuning_rows[] = {
    {KEY("eager", KEY_SECTION, StackTuning, eager), .section = &kernel_keys,
     .help = "Its kernels without software.compile."},
    {KEY("compiled", KEY_SECTION, StackTuning, compiled), .section = &kernel_keys,
     .help = "Its kernels with software.compile."},
    QUANTITY(StackTuning, "collective_launch_time", collective_launch_s, UNIT_SECONDS, 1e-2,
             "The host's time to issue one collective."),
    QUANTITY(StackTuning, "micro_batch_time", micro_batch_s, UNIT_SECONDS, 1,
             "The host's time to prepare one pass of a micro-batch."),
    QUANTITY(StackTuning, "step_time", step_s, UNIT_SECONDS, 100,
             "The host's time between steps, in which the GPU idles."),
    NUMBER(StackTuning, "matmul_time", matmul_time, 0.5, 4,
           "The time of its matrix products, over that with current libraries."),
    NUMBER(StackTuning, "optimizer_traffic", optimizer_traffic, 0.5, 20,
           "The optimizer's memory traffic, over that of one fused pass."),
    NUMBER(StackTuning, "collective_time", collective_time, 0.5, 10,
           "The time of its collectives, over that in nccl-tests."),
    NUMBER(StackTuning, "overlapped_collective_time", overlapped_collective_time, 1, 10,
           "The time of a collective beside kernels, over its time alone."),
    NUMBER(StackTuning, "tensor_overlap_share", tensor_overlap_share, 0.01, 1,
           "The share of a tensor-parallel collective that software.overlap_tensor runs beside a product."),
    NUMBER(StackTuning, "network_time", network_time, 0.95, 10,
           "A further factor on the time of its transfers between nodes."),
    NUMBER(StackTuning, "pipeline_time", pipeline_time, 0.5, 20,
           "The time of its pipeline sends, over that in nccl-tests."),
    NUMBER(StackTuning, "long_softmax_traffic", long_softmax_traffic, 1, 10,
           "The time that its fused softmax takes for each score in rows of over 1,024, over that in shorter "
           "ones."),
    NUMBER(StackTuning, "expert_load_spread", expert_load_spread, 0, 2,
           "The coefficient of variation of the experts' loads when routing is not forced to balance."),
    QUANTITY(StackTuning, "bucket_size", bucket_bytes, UNIT_BYTES, 1e12,
             "Gradients are reduced in buckets of this size."),
    QUANTITY(StackTuning, "bucket_size_per_rank", bucket_bytes_per_rank, UNIT_BYTES, 1e9,
             "Buckets grow to this much for each data-parallel rank, to keep a long ring's latency small."),
    QUANTITY(StackTuning, "sharded_tensor_time", sharded_tensor_s, UNIT_SECONDS, 1e-2,
             "The host's time to gather or release one sharded tensor."),
    NUMBER(StackTuning, "prefetched_parameters", prefetched_parameters, 0, 1e12,
           "A layer's sharded weights are gathered beside the layer before, unless one matrix has more than "
           "this."),
    QUANTITY(StackTuning, "master_tensor_time", master_tensor_s, UNIT_SECONDS, 1e-2,
             "The host's time to unscale, clip and copy one fp16 tensor that has an fp32 master, while the "
             "GPU idles."),
    NUMBER(StackTuning, "sharded_copies", sharded_copies, 0, 10,
           "How often gathered weights are copied on the device before they are used."),
    {KEY("host_update_rate", KEY_NUMBER, StackTuning, host_update_bytes_per_s), .unit = UNIT_BYTES_PER_S,
     .minimum = 1e6, .maximum = 1e12, .help = "The optimizer state that one CPU core streams under offload."},
    QUANTITY(StackTuning, "sharding_buffers", sharding_buffer_bytes, UNIT_BYTES, 1e11,
             "Device memory that ZeRO sets aside for buckets and prefetched weights."),
    NUMBER(StackTuning, "fp8_weight_bytes", fp8_weight_bytes, 0, 4,
           "Bytes that a cached FP8 weight adds: its cast and its transpose, less any 16-bit copy that it "
           "replaces."),
    NUMBER(StackTuning, "update_scratch_bytes", update_scratch_bytes, 0, 16,
           "Temporary bytes for each parameter while the optimizer updates it."),
    QUANTITY(StackTuning, "communicator_memory", communicator_bytes, UNIT_BYTES, 1e10,
             "Device memory for the buffers of each group of ranks that a GPU belongs to."),
    NUMBER(StackTuning, "fragmentation", fragmentation, 0, 2,
           "Memory that the allocator caches, over the peak of tensors that come and go."),
    NUMBER(StackTuning, "checkpoint_fragmentation", checkpoint_fragmentation, 0, 1,
           "Cached memory that checkpoints keep the allocator from giving back, over their own size."),
    NUMBER(StackTuning, "outgrown_logits", outgrown_logits, 0, 10,
           "Cached memory that shorter batches leave when lengths vary, over the longest batch's logits."),
    QUANTITY(StackTuning, "runtime_memory", runtime_bytes, UNIT_BYTES, 1e11,
             "Device memory for the driver's context and the libraries' workspaces."),
    QUANTITY(StackTuning, "host_process_memory", host_process_bytes, UNIT_BYTES, 1e11,
             "Host memory for each rank's interpreter, libraries and driver, counted when it offloads."),
    FLAG(StackTuning, fused_projections, "Query, key and value are one product, as are gate and up."),
    FLAG(StackTuning, pads_vocabulary,
         "It pads the vocabulary even without tensor parallelism. Follows fused_projections, if only that is "
         "set."),
    FLAG(StackTuning, fused_accumulation,
         "The weight-gradient product adds straight into the accumulated gradient."),
    FLAG(StackTuning, keeps_dummy_gradients,
         "It keeps a placeholder gradient for each shape of weight, as Transformer Engine does."),
    FLAG(StackTuning, persistent_gradients, "Gradients live in buffers that are never freed."),
    FLAG(StackTuning, recompute_stops_early,
         "Recomputation leaves out a layer's last operators, whose results nothing needs."),
    FLAG(StackTuning, loss_follows_model,
         "The loss is the model's own code, so without model.fp32_loss its tensors are half as large."),
    FLAG(StackTuning, softmax_needs_four_heads,
         "The fused softmax falls back unless heads times micro-batch divides by four."),
    FLAG(StackTuning, overlaps_tensor_backward,
         "Tensor-parallel gradient collectives run beside the weight-gradient product."),
    FLAG(StackTuning, regathers_input,
         "Sequence parallelism keeps a shard of a product's input and gathers it again."),
    FLAG(StackTuning, caches_fp8_weights, "Weights are cast to FP8 once a step and kept."),
    FLAG(StackTuning, casts_master_weights,
         "It keeps only fp32 weights and casts them for each use, as autocast and FSDP do."),
    FLAG(StackTuning, zero2_shards_weights,
         "ZeRO 2 shards the weights too, as FSDP does. Follows casts_master_weights, if only that is set."),
    FLAG(StackTuning, overlaps_weight_gather, "ZeRO 1 gathers the new weights beside the next forward pass."),
    FLAG(StackTuning, zero1_all_reduces, "ZeRO 1 all-reduces gradients instead of scattering them."),
    FLAG(StackTuning, overlaps_interleaved_sends, "An interleaved pipeline receives while it computes."),
    FLAG(StackTuning, pipeline_blocks_host, "The host waits for each pipeline receive."),
    FLAG(StackTuning, scatters_pipeline_sends,
         "Each tensor-parallel rank sends a part of the activations, which are gathered on arrival."),
    FLAG(StackTuning, balances_stages, "Layers are dealt to stages by cost, the output head included."),
    NUMBER(StackTuning, "dequantise_traffic", dequantise_traffic, 1, 10,
           "The time to unpack quantised weights, over that to stream their bytes."),
    FLAG(StackTuning, autocasts,
         "With fp32 weights, residuals and norms stay in fp32, as under PyTorch's autocast."),
    FLAG(StackTuning, library_models, "Its models are Transformers' own code, with PEFT's adapters."),
    FLAG(StackTuning, fp32_adapters,
         "Adapters are stored in fp32 whatever the weights, unless the optimizer is adam-bf16."),
    FLAG(StackTuning, fused_adapters,
         "An adapter without dropout adds into its layer's product and shares its input."),
    FLAG(StackTuning, fused_gates,
         "A gated activation is one kernel that works in place, even without a compiler."),
    FLAG(StackTuning, loops_over_experts, "A Python loop runs the experts one by one."),
    FLAG(StackTuning, defers_sharded_reduction,
         "While it accumulates, ZeRO 2 and 3 keep whole gradients and reduce only the last micro-batch's. "
         "False stands for the Trainer's sync_each_batch."),
    FLAG(StackTuning, scatters_in_precision,
         "ZeRO 2 and 3 send fp32 gradients in the 16 bits of training.precision."),
    FLAG(StackTuning, keeps_ends_gathered,
         "ZeRO 3 keeps the embedding and the head whole until the backward pass ends, as FSDP's outer unit "
         "does."),
    FLAG(StackTuning, zero2_all_reduces, "ZeRO 2 all-reduces each bucket instead of scattering it."),
    FLAG(StackTuning, joins_shard_groups_each_pass,
         "Hybrid sharding sums its groups' gradients for every micro-batch, not only the last."),
    FLAG(StackTuning, copies_gradient_buckets,
         "Without ZeRO 2 or 3, buckets are a second copy of the gradients, as in DistributedDataParallel."),
    FLAG(StackTuning, sums_host_gradients_on_device,
         "Offloaded gradients have a 16-bit copy on the host, which returns to the GPU to be added to."),
    FLAG(StackTuning, keeps_experts_whole,
         "Under expert parallelism, tensor parallelism does not split the experts."),
    {KEY("convolution", KEY_SECTION, StackTuning, convolution), .section = &convolution_keys,
     .help = "Its kernels for convolutional networks."},
};
const KeyTable stack_tuning_keys = KEY_TABLE(StackTuning, tuning_rows);

static const Key stack_rows[] = {
    {KEY("label", KEY_TEXT, Stack, label), .help = "Its name for people."},
    {KEY("description", KEY_TEXT, Stack, description), .help = "What it stands for."},
    {KEY("source", KEY_TEXT, Stack, source), .help = "Where its figures come from."},
    {KEY("alternative", KEY_TEXT, Stack, alternative), .help = "The stack that a comparison also tries."},
    {KEY("transformer_alternative", KEY_TEXT, Stack, transformer_alternative),
     .help = "The same for a transformer."},
    {KEY("defaults", KEY_SECTION, Stack, defaults), .section = &default_keys,
     .help = "The defaults of the software keys."},
    {KEY("offers", KEY_SECTION, Stack, offers), .section = &offer_keys,
     .help = "What a plan search may choose."},
    {KEY("requires", KEY_SECTION, Stack, requirements), .section = &stack_requirement_keys,
     .help = "The rules that a plan must keep."},
    {KEY("rl", KEY_SECTION, Stack, rl), .section = &rl_tuning_keys, .help = "The defaults of rl.tuning."},
    {KEY("tuning", KEY_SECTION, Stack, tuning), .section = &stack_tuning_keys, .help = "How it behaves."},
};
const KeyTable stack_keys = KEY_TABLE(Stack, stack_rows);

Strings stack_names(Arena *arena) {
    Strings names = {0};
    for (int i = 0; i < models_files.count; i++) {
        const char *path = models_files.items[i].path;
        if (strncmp(path, FOLDER, strlen(FOLDER)) == 0 && strcmp(path, COMMON_FILE) != 0) {
            const char *file = path + strlen(FOLDER);
            strings_add(arena, &names, "%.*s", (int)(strlen(file) - strlen(".yaml")), file);
        }
    }
    return names;
}

/* Each value keeps the file and line that state it. */
static bool load_merged(Arena *arena, const EmbeddedFiles *files, const char *name, const Node **merged,
                        Error *error) {
    *merged = NULL;
    for (int depth = 0; name; depth++) {
        const Node *file = NULL;
        if (!tree_load_embedded(arena, files, arena_format(arena, FOLDER "%s.yaml", name), &file, error)) {
            return false;
        }
        const Node *base = tree_stated(file, "base");
        if (base && (base->kind != NODE_SCALAR || depth == files->count)) {
            return tree_error(error, base, "stack.base",
                              "expected the name of a stack that is not based on this one");
        }
        *merged = tree_merge(arena, tree_set(arena, file, "base", NULL), *merged);
        name = base ? base->text : NULL;
    }
    return true;
}

/* A number left at 0 would make something free. */
static bool check_complete(const KeyTable *table, const void *spec, Error *error) {
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        if (!origin_given(spec, key->offset)) {
            return key_error(error, spec, key->name, "missing; state it in the stack's file or in a base");
        }
        if (key->type == KEY_SECTION &&
            !check_complete(key->section, (const char *)spec + key->offset, error)) {
            return false;
        }
    }
    return true;
}

bool stack_load(Arena *arena, const EmbeddedFiles *files, const char *name, Stack *stack, Error *error) {
    *stack = (Stack){.name = name};
    const Node *merged = NULL;
    return load_merged(arena, files, name, &merged, error) &&
           keys_read(arena, &stack_keys, merged, "stack", stack, error) &&
           check_complete(&stack_keys, stack, error);
}

/* In a scenario two flags each set a second one too, unless that is given itself. */
static bool override_tuning(Arena *arena, const Node *node, StackTuning *tuning, Error *error) {
    if (!keys_read(arena, &stack_tuning_keys, node, "software.tuning", tuning, error)) {
        return false;
    }
    if (tree_stated(node, "fused_projections") && !tree_stated(node, "pads_vocabulary")) {
        tuning->pads_vocabulary = tuning->fused_projections;
    }
    if (tree_stated(node, "casts_master_weights") && !tree_stated(node, "zero2_shards_weights")) {
        tuning->zero2_shards_weights = tuning->casts_master_weights;
    }
    return true;
}

bool stack_read(Arena *arena, const Node *name, const Node *tuning, Stack *stack, Error *error) {
    Strings names = stack_names(arena);
    assert(names.items);
    const char *wanted = !name ? DEFAULT_STACK : name->kind == NODE_SCALAR ? name->text : "";
    for (int i = 0; i < COUNT_OF(other_names); i++) {
        wanted = names_equal(wanted, other_names[i][0]) ? other_names[i][1] : wanted;
    }
    int index = names_find(wanted, names.items, names.count);
    if (index < 0) {
        return tree_unknown(error, name, "software.stack", "unknown stack '%s'; %s", wanted,
                            names_suggest(arena, wanted, names.items, names.count));
    }
    return stack_load(arena, &models_files, names.items[index], stack, error) &&
           (!tuning || override_tuning(arena, tuning, &stack->tuning, error));
}

bool stack_under_deepspeed(Arena *arena, const Node *tuning, Stack *stack, Error *error) {
    Stack own = *stack;
    if (!stack_read(arena, tree_scalar(arena, "deepspeed", true), tuning, stack, error)) {
        return false;
    }
    stack->name = own.name;
    stack->offers = own.offers;
    stack->requirements = own.requirements;
    return true;
}
