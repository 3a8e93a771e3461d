#include "models/spec/inference/engine.h"

#include <string.h>

#include "models/spec/stack/stack.h"
#include "sim/base/names.h"

#define FOLDER "models/engines/"
#define PARTS FOLDER "parts/"
#define DEFAULT_ENGINE "vllm"

extern const EmbeddedFiles models_files;

static const char *const batching_names[] = {"chunked", "whole", "prompts-first", "padded", NULL};
static const char *const pool_rule_names[] = {"of-all", "of-static", "of-free", "as-asked", NULL};

#define FLAG(field, text)                                                                                    \
    { KEY(#field, KEY_BOOL, InferenceEngine, field), .help = (text) }
#define COUNT(spec, field, text)                                                                             \
    { KEY(#field, KEY_INT, spec, field), .maximum = 1e9, .help = (text) }
#define NUMBER(spec, field, high, text)                                                                      \
    { KEY(#field, KEY_NUMBER, spec, field), .maximum = (high), .help = (text) }
#define QUANTITY(spec, name, field, in_unit, text)                                                           \
    { KEY(name, KEY_NUMBER, spec, field), .unit = (in_unit), .maximum = 1e13, .help = (text) }
#define TIME(spec, name, field, text) QUANTITY(spec, name, field, UNIT_SECONDS, text)

static const Key limit_rows[] = {
    QUANTITY(EngineLimits, "from", from_bytes, UNIT_BYTES, "The least memory of a GPU that gets them."),
    {KEY("needs_fp8", KEY_BOOL, EngineLimits, needs_fp8), .help = "Older GPUs do not get them."},
    COUNT(EngineLimits, max_batch, "Requests at once."),
    COUNT(EngineLimits, server_tokens, "Tokens in a pass of a server."),
    COUNT(EngineLimits, library_tokens, "The same when a program calls it."),
};
static const KeyTable limit_keys = KEY_TABLE(EngineLimits, limit_rows);

static const Key time_rows[] = {
    NUMBER(EngineTimes, matmul_time, 10, "Its products' arithmetic, over that in training."),
    NUMBER(EngineTimes, narrow_matmul_time, 10, "A further factor where they run in 8 or 4 bits."),
    NUMBER(EngineTimes, weight_read_time, 10, "Its products' memory traffic, over that in training."),
    QUANTITY(EngineTimes, "unit_bandwidth", unit_bytes_per_s, UNIT_BYTES_PER_S,
             "The most that one compute unit streams while decoding."),
    NUMBER(EngineTimes, unpacking_bytes, 40, "Bytes moved to widen a quantised weight for a prompt."),
    NUMBER(EngineTimes, attention_time, 10,
           "Its attention on prompts, over FlashAttention's or a product's."),
    NUMBER(EngineTimes, score_bytes, 200, "Bytes that unfused attention moves for each score."),
    NUMBER(EngineTimes, cache_read_time, 10,
           "Its attention while decoding, over one plain read of the cache."),
    NUMBER(EngineTimes, unfused_cache_time, 10, "Unfused, over one read for each head of queries."),
    NUMBER(EngineTimes, pointwise_traffic, 20,
           "Its other kernels' traffic, over that of the operators listed."),
    NUMBER(EngineTimes, logit_bytes, 400, "Bytes that sampling moves for each logit."),
    TIME(EngineTimes, "kernel_time", kernel_s,
         "What a kernel takes when it has nothing to do, with the gap after it."),
    NUMBER(EngineTimes, collective_time, 10, "Its collectives' transfers, over those in nccl-tests."),
    NUMBER(EngineTimes, small_all_reduce_latency, 10, "The latency of its own all-reduce, over NCCL's."),
    TIME(EngineTimes, "launch_time", launch_s,
         "The host's time to issue a kernel in a pass that has no graph."),
    TIME(EngineTimes, "eager_launch_time", eager_launch_s,
         "The same without cuda_graphs, when nothing is compiled."),
    TIME(EngineTimes, "collective_launch_time", collective_launch_s, "The same for a collective."),
    TIME(EngineTimes, "iteration_time", iteration_s, "The host's time to schedule a pass."),
    TIME(EngineTimes, "request_time", request_s, "What each request in the pass adds to that."),
    TIME(EngineTimes, "front_time", front_s, "From a client to a server's queue."),
    TIME(EngineTimes, "prompt_token_time", prompt_token_s, "What each token of the prompt adds to that."),
};
static const KeyTable time_keys = KEY_TABLE(EngineTimes, time_rows);

static const Key rollout_rows[] = {
    TIME(RolloutTimes, "waking_time", waking_s, "To wake the engine and put it to sleep, on shared GPUs."),
    TIME(RolloutTimes, "phase_time", phase_s, "For the driver to start a phase and collect its results."),
    TIME(RolloutTimes, "response_time", response_s,
         "For the driver to decode, reward and deal out a response."),
    TIME(RolloutTimes, "request_time", request_s, "What log-probabilities add to the engine's request_time."),
    NUMBER(RolloutTimes, adapter_launches, 40, "Kernels that an unmerged adapter adds to a product."),
    TIME(RolloutTimes, "handover_tensor_time", handover_tensor_s, "To hand over one tensor of weights."),
    QUANTITY(RolloutTimes, "handover_rate", handover_bytes_per_s, UNIT_BYTES_PER_S,
             "How fast gathered weights are converted and loaded."),
    QUANTITY(RolloutTimes, "parking_rate", parking_bytes_per_s, UNIT_BYTES_PER_S,
             "The most that one process moves to or from host memory."),
    TIME(RolloutTimes, "pass_time", pass_s, "The host's time to pack a learner's pass and read its result."),
    NUMBER(RolloutTimes, learner_time, 10, "The learner's products, over those in pre-training."),
    NUMBER(RolloutTimes, logit_bytes, 400, "Bytes that log-probabilities and entropy move for each logit."),
};
static const KeyTable rollout_keys = KEY_TABLE(RolloutTimes, rollout_rows);

static const Key rows[] = {
    {KEY("label", KEY_TEXT, InferenceEngine, label), .help = "Its name for people."},
    {KEY("source", KEY_TEXT, InferenceEngine, source), .help = "Where its behaviour was read."},
    {KEY("embeds_as", KEY_TEXT, InferenceEngine, embeds_as), .help = "The part that overrides it to embed."},
    {KEY("backends", KEY_TREE, InferenceEngine, backends),
     .help = "For a vendor of GPUs, the part that overrides it on those."},
    {KEY("formats", KEY_TREE, InferenceEngine, formats), .help = "The weights that it loads."},
    {KEY("limits", KEY_SECTIONS, InferenceEngine, limits), .section = &limit_keys,
     .help = "Its default limits; the last that suit a GPU apply."},
    {KEY("batching", KEY_CHOICE, InferenceEngine, batching), .choices = batching_names,
     .help = "How prompts join the running requests."},
    {KEY("pool", KEY_CHOICE, InferenceEngine, pool), .choices = pool_rule_names,
     .help = "What memory_fraction is a share of."},
    {KEY("attention", KEY_CHOICE, InferenceEngine, attention), .choices = attention_names,
     .help = "The newest attention kernel that it uses."},
    NUMBER(InferenceEngine, memory_fraction, 1, "The default of inference.memory_fraction."),
    NUMBER(InferenceEngine, reserved_output, 1, "The share of a request's output that must fit to admit it."),
    QUANTITY(InferenceEngine, "runtime_memory", runtime_bytes, UNIT_BYTES,
             "The driver's context and workspaces."),
    QUANTITY(InferenceEngine, "communicator_memory", communicator_bytes, UNIT_BYTES,
             "For each group of GPUs."),
    NUMBER(InferenceEngine, activation_share, 4, "Of a layer's intermediate results, what it holds at once."),
    COUNT(InferenceEngine, block_tokens, "Tokens in a page of its cache."),
    COUNT(InferenceEngine, piece_tokens, "A pass is run in pieces of this many tokens; 0 for whole."),
    COUNT(InferenceEngine, graph_tokens, "The largest pass that has a CUDA graph; 0 for none."),
    FLAG(generates, "It generates, and does not only embed."),
    FLAG(splits_tensors, "It has tensor and expert parallelism."),
    FLAG(overlaps_stages, "The stages of a pipeline work on different requests at once."),
    FLAG(shares_prefixes, "It computes and keeps a common prefix once."),
    FLAG(cuda_graphs, "The default of inference.cuda_graphs."),
    FLAG(overlaps_host, "It schedules the next pass while the GPU runs this one."),
    FLAG(fused, "Norms, activations and projections are fused."),
    FLAG(own_attention, "Its fused attention is no FlashAttention, and runs in proportion to its products."),
    FLAG(fp16_sums, "Its products accumulate in 16 bits."),
    FLAG(table_on_host, "It looks tokens up in host memory."),
    {KEY("times", KEY_SECTION, InferenceEngine, times), .section = &time_keys,
     .help = "What its code costs."},
    {KEY("rl", KEY_SECTION, InferenceEngine, rl), .section = &rollout_keys,
     .help = "What a loop of language-model RL round it costs."},
};
const KeyTable engine_keys = KEY_TABLE(InferenceEngine, rows);

Strings engine_names(Arena *arena) {
    Strings names = {0};
    for (int i = 0; i < models_files.count; i++) {
        const char *path = models_files.items[i].path;
        if (strncmp(path, FOLDER, strlen(FOLDER)) == 0 && strncmp(path, PARTS, strlen(PARTS)) != 0) {
            const char *file = path + strlen(FOLDER);
            strings_add(arena, &names, "%.*s", (int)strcspn(file, "/") - (int)strlen(".yaml"), file);
        }
    }
    return names;
}

/* Each value keeps the file and line that state it. */
static bool overlay(Arena *arena, const char *folder, const char *name, const Node **merged, Error *error) {
    const Node *file = NULL;
    if (!tree_load_embedded(arena, &models_files, arena_format(arena, "%s%s.yaml", folder, name), &file,
                            error)) {
        return false;
    }
    *merged = tree_merge(arena, *merged, file);
    return true;
}

bool engine_read(Arena *arena, const Node *name, InferenceTask task, InferenceEngine *engine, Error *error) {
    return engine_read_for(arena, name, task, NULL, engine, error);
}

bool engine_read_for(Arena *arena, const Node *name, InferenceTask task, const char *vendor,
                     InferenceEngine *engine, Error *error) {
    Strings names = engine_names(arena);
    const char *wanted = !name ? DEFAULT_ENGINE : name->kind == NODE_SCALAR ? name->text : "";
    int index = names_find(wanted, names.items, names.count);
    if (index < 0 || !names.items) {
        return tree_unknown(error, name, "inference.engine", "unknown engine '%s'; %s", wanted,
                            names_suggest(arena, wanted, names.items, names.count));
    }
    *engine = (InferenceEngine){.name = names.items[index]};
    const Node *merged = NULL;
    if (!overlay(arena, PARTS, "common", &merged, error) ||
        !overlay(arena, FOLDER, engine->name, &merged, error)) {
        return false;
    }
    const Node *variants[] = {task == TASK_EMBED ? tree_stated(merged, "embeds_as") : NULL,
                              vendor ? tree_stated(tree_get(merged, "backends"), vendor) : NULL};
    for (int i = 0; i < COUNT_OF(variants); i++) {
        if (variants[i] && !overlay(arena, PARTS, variants[i]->text, &merged, error)) {
            return false;
        }
    }
    return keys_read(arena, &engine_keys, merged, "engine", engine, error);
}

bool engine_takes(const InferenceEngine *engine, NumberFormat weights) {
    for (int i = 0; i < engine->formats->children.count; i++) {
        if (strcmp(engine->formats->children.items[i]->text, number_format_names[weights]) == 0) {
            return true;
        }
    }
    return false;
}

const EngineLimits *engine_limits(const InferenceEngine *engine, const Device *device) {
    const EngineLimits *first = engine->limits.items, *limits = first + engine->limits.count - 1;
    while (limits > first && (device->memory_bytes < limits->from_bytes ||
                              (limits->needs_fp8 && device->flops.per_s[PRECISION_FP8] <= 0))) {
        limits--;
    }
    return limits;
}
