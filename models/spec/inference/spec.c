#include "models/spec/inference/spec.h"

#include "models/spec/inference/engine.h"

#define DEFAULT_PROMPT_TOKENS 1024
#define DEFAULT_EMBEDDED_TOKENS 512
#define DEFAULT_OUTPUT_TOKENS 256

const char *const inference_task_names[] = {"generate", "embed", NULL};
const char *const number_format_names[] = {"bf16", "fp16",   "fp8",  "fp4", "int8",
                                           "int4", "q4_k_m", "q8_0", NULL};
static const char *const cache_format_names[] = {"bf16", "fp16", "fp8", NULL};

static const Key target_rows[] = {
    {KEY("time_to_first_token", KEY_NUMBER, LatencyTargets, first_token_s), .unit = UNIT_SECONDS,
     .minimum = 1e-6, .maximum = 1e6,
     .help = "From a request's arrival to its first token, or its embedding."},
    {KEY("time_per_output_token", KEY_NUMBER, LatencyTargets, output_token_s), .unit = UNIT_SECONDS,
     .minimum = 1e-6, .maximum = 1e6, .help = "The mean time between a request's later tokens."},
};
static const KeyTable target_keys = KEY_TABLE(LatencyTargets, target_rows);

static const Key rows[] = {
    {KEY("engine", KEY_TREE, InferenceSpec, engine_node),
     .help = "vllm (the default), sglang, tensorrt-llm, llama.cpp, transformers or tei."},
    {KEY("task", KEY_CHOICE, InferenceSpec, task), .choices = inference_task_names,
     .help = "Whether requests get tokens (the default), or one pass that embeds them."},
    {KEY("weights", KEY_CHOICE, InferenceSpec, weights), .choices = number_format_names,
     .help = "How the weights are stored; by default as the model was published, or in 16 bits."},
    {KEY("kv_cache", KEY_CHOICE, InferenceSpec, kv_cache), .choices = cache_format_names,
     .help = "How keys and values are cached; by default in 16 bits."},
    {KEY("prompt_tokens", KEY_TREE, InferenceSpec, prompt_node), .section = &lengths_keys,
     .help = "The length of a prompt: a number, or its mean, deviation and max."},
    {KEY("output_tokens", KEY_TREE, InferenceSpec, output_node), .section = &lengths_keys,
     .help = "The same for an answer, whose first token comes from the prompt's pass."},
    {KEY("batch", KEY_INT, InferenceSpec, batch), .minimum = 1, .maximum = INFERENCE_LIMIT_REQUESTS,
     .help = "This many requests arrive together, and the run ends with the last."},
    {KEY("concurrency", KEY_INT, InferenceSpec, concurrency), .minimum = 1, .maximum = 1e6,
     .help = "This many clients start together, and each sends again when it is answered."},
    {KEY("request_rate", KEY_NUMBER, InferenceSpec, requests_per_s), .minimum = 1e-6, .maximum = 1e9,
     .help = "Requests a second in all, which arrive at random."},
    {KEY("requests", KEY_INT, InferenceSpec, requests), .minimum = 1, .maximum = INFERENCE_LIMIT_REQUESTS,
     .help = "Requests in the run. Without batch, concurrency or request_rate, all wait from the start."},
    {KEY("max_batch", KEY_INT, InferenceSpec, max_batch), .minimum = 1, .maximum = INFERENCE_LIMIT_BATCH,
     .help = "The most requests that a replica runs at once; by default the engine's."},
    {KEY("max_batch_tokens", KEY_INT, InferenceSpec, max_batch_tokens), .minimum = 1, .maximum = 1 << 24,
     .help = "The most tokens in one pass; by default the engine's."},
    {KEY("memory_fraction", KEY_NUMBER, InferenceSpec, memory_fraction), .minimum = 0.01, .maximum = 1,
     .help = "The share of memory that the engine takes, in its own sense; by default the engine's."},
    {KEY("cuda_graphs", KEY_BOOL, InferenceSpec, cuda_graphs),
     .help = "Whether small passes replay recorded graphs; by default as the engine does."},
    {KEY("shared_prompt_tokens", KEY_INT, InferenceSpec, shared_prompt_tokens), .minimum = 1,
     .maximum = 1 << 24, .help = "A prefix that the prompts share, and that is computed and cached once."},
    {KEY("targets", KEY_SECTION, InferenceSpec, targets), .section = &target_keys,
     .help = "Latencies that 90% of requests must meet; rigsim finds the highest rate at which they do."},
    {KEY("tensor", KEY_INT, InferenceSpec, tensor), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "In language-model RL, the GPUs in one replica of the generator; by default the fastest."},
};
const KeyTable inference_keys = KEY_TABLE(InferenceSpec, rows);

static bool read_lengths(Arena *arena, InferenceSpec *inference, Notes *assumptions, Error *error) {
    const Node *prompt = inference->prompt_node, *output = inference->output_node;
    bool embeds = inference->task == TASK_EMBED;
    inference->prompt = lengths_fixed(embeds ? DEFAULT_EMBEDDED_TOKENS : DEFAULT_PROMPT_TOKENS);
    inference->output = lengths_fixed(embeds ? 1 : DEFAULT_OUTPUT_TOKENS);
    if (!prompt && !output && !embeds) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "inference.prompt_tokens",
                  "Prompts of %d tokens and answers of %d (inference.prompt_tokens, output_tokens).",
                  DEFAULT_PROMPT_TOKENS, DEFAULT_OUTPUT_TOKENS);
    } else if (!prompt) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "inference.prompt_tokens",
                  "%s of %.0f tokens (inference.prompt_tokens).", embeds ? "Texts" : "Prompts",
                  inference->prompt.mean);
    } else if (!output && !embeds) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "inference.output_tokens",
                  "Answers of %d tokens (inference.output_tokens).", DEFAULT_OUTPUT_TOKENS);
    }
    return (!prompt ||
            lengths_read(arena, prompt, "inference.prompt_tokens", &inference->prompt, assumptions, error)) &&
           (!output ||
            lengths_read(arena, output, "inference.output_tokens", &inference->output, assumptions, error));
}

static bool check_task(const InferenceSpec *inference, Error *error) {
    if (inference->task == TASK_GENERATE) {
        return inference->engine->generates ||
               key_error(error, &inference->origin, "engine",
                         "%s only embeds; add 'task: embed', or use vllm", inference->engine->label);
    }
    const char *key = inference->output_node                  ? "output_tokens"
                      : GIVEN(inference, kv_cache)            ? "kv_cache"
                      : inference->shared_prompt_tokens > 0   ? "shared_prompt_tokens"
                      : inference->targets.output_token_s > 0 ? "targets.time_per_output_token"
                                                              : NULL;
    return !key || key_error(error, &inference->origin, key,
                             "embedding is one pass, with no cache and no tokens after it; remove the key");
}

static void note_idle_keys(Arena *arena, InferenceSpec *inference, Notes *notes) {
    const InferenceEngine *engine = inference->engine;
    if (GIVEN(inference, memory_fraction) &&
        (engine->pool == POOL_AS_ASKED || inference->task == TASK_EMBED)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "inference.memory_fraction",
                  "inference.memory_fraction has no effect: %s takes only what these requests need.",
                  engine->label);
    }
    if (inference->cuda_graphs && engine->graph_tokens == 0) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "inference.cuda_graphs",
                  "inference.cuda_graphs has no effect: %s records none.", engine->label);
    }
    if (inference->shared_prompt_tokens > 0 && !engine->shares_prefixes) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "inference.shared_prompt_tokens",
                  "inference.shared_prompt_tokens has no effect: %s reads every prompt anew.", engine->label);
    }
    if (!engine_takes(engine, inference->weights)) {
        notes_add(arena, notes, NOTE_WARNING, "inference.weights",
                  "%s is not known to load %s weights; they are simulated as if it did.", engine->label,
                  number_format_names[inference->weights]);
    }
}

static void fill_defaults(InferenceSpec *inference, const Device *device, bool library) {
    const InferenceEngine *engine = inference->engine;
    const EngineLimits *limits = engine_limits(engine, device);
    bool pooled = engine->pool != POOL_AS_ASKED && inference->task == TASK_GENERATE;
    bool has_bf16 = device->flops.per_s[PRECISION_BF16] > 0 && !engine->fp16_sums;
    NumberFormat wide = has_bf16 && inference->weights != FORMAT_FP16 ? FORMAT_BF16 : FORMAT_FP16;
    if (!GIVEN(inference, weights) && inference->weights == FORMAT_BF16) {
        inference->weights = wide;
    }
    DEFAULT_TO(inference, kv_cache, wide);
    /* Without pages, a program's batch is one tensor. */
    bool whole_batch = !pooled && inference->batch > 0 && inference->batch <= INFERENCE_LIMIT_BATCH;
    DEFAULT_TO(inference, max_batch, whole_batch ? inference->batch : limits->max_batch);
    DEFAULT_TO(inference, max_batch_tokens, library ? limits->library_tokens : limits->server_tokens);
    DEFAULT_TO(inference, memory_fraction, pooled ? engine->memory_fraction : 0);
    DEFAULT_TO(inference, cuda_graphs, engine->cuda_graphs);
}

bool inference_resolve(Arena *arena, InferenceSpec *inference, const Device *device, bool library,
                       Notes *assumptions, Notes *notes, Error *error) {
    inference->engine = ARENA_NEW(arena, InferenceEngine, 1);
    if (!engine_read_for(arena, inference->engine_node, inference->task, device->vendor, inference->engine,
                         error) ||
        !check_task(inference, error) || !read_lengths(arena, inference, assumptions, error)) {
        return false;
    }
    if (inference->shared_prompt_tokens > inference->prompt.mean) {
        return key_error(error, &inference->origin, "shared_prompt_tokens",
                         "%d is more than the %.0f tokens of a prompt, which include them",
                         inference->shared_prompt_tokens, inference->prompt.mean);
    }
    fill_defaults(inference, device, library);
    note_idle_keys(arena, inference, notes);
    return true;
}

const Node *inference_write(Arena *arena, const InferenceSpec *inference) {
    InferenceSpec written = *inference;
    bool embeds = inference->task == TASK_EMBED;
    written.engine_node = tree_scalar(arena, inference->engine->name, true);
    written.prompt_node = lengths_write(arena, &inference->prompt);
    written.output_node = embeds ? NULL : lengths_write(arena, &inference->output);
    const Node *map = keys_write(arena, &inference_keys, &written);
    return embeds ? tree_set(arena, map, "kv_cache", NULL) : map;
}
