/* A DeepSpeed JSON config. Keys and defaults follow DeepSpeed's "Configuration JSON" reference. */
#include <string.h>

#include "scenarios/import/formats.h"
#include "sim/base/names.h"
#include "sim/document/foreign_text.h"
#include "sim/document/keys.h"

#define LIMIT_SETTINGS 2000

static const char known_sections[] =
    "train_batch_size train_micro_batch_size_per_gpu gradient_accumulation_steps "
    "zero_optimization fp16 bf16 bfloat16";
static const char harmless[] =
    "steps_per_print wall_clock_breakdown dump_state memory_breakdown gradient_clipping prescale_gradients "
    "gradient_predivide_factor zero_allow_untested_optimizer zero_force_ds_cpu_optimizer "
    "cuda_visible_devices "
    "optimizer.params scheduler tensorboard wandb comet csv_monitor checkpoint *loss_scale* *.hysteresis "
    "*.consecutive_hysteresis *.initial_scale_power fp16.auto_cast *_on_model_save "
    "*.ignore_unused_parameters";

/* The first fault stays in `error`, and later reads give nothing. */
typedef struct {
    Arena *arena;
    const Node *root;
    Import *import;
    ARRAY(const Node *) taken;
    Error *error;
    bool failed;
} Config;

static bool is_text(const Node *node, const char *text) {
    return node && node->kind == NODE_SCALAR && names_equal(node->text, text);
}

static const Node *take(Config *config, const char *path) {
    const Node *node = tree_find(config->root, path);
    if (node) {
        ARRAY_PUSH(config->arena, &config->taken, node);
    }
    return node && node->kind != NODE_NULL && !config->failed ? node : NULL;
}

static bool is_auto(const Config *config, const char *path) {
    return is_text(tree_find(config->root, path), "auto");
}

/* 0 when it is absent or "auto". */
static int count(Config *config, const char *path, int least) {
    const Node *node = take(config, path);
    int value = 0;
    if (node && !is_text(node, "auto")) {
        config->failed = !foreign_count(node, path, least, &value, config->error);
    }
    return value;
}

static bool flag(Config *config, const char *path, bool otherwise) {
    const Node *node = take(config, path);
    bool value = otherwise;
    if (node && !is_text(node, "auto")) {
        config->failed = !foreign_flag(node, path, &value, config->error);
    }
    return value;
}

/* The index among `names`, which end in NULL, or -1 when it is absent or "auto". */
static int choice(Config *config, const char *path, const char *const *names) {
    const Node *node = take(config, path);
    if (!node || is_text(node, "auto")) {
        return -1;
    }
    int index = node->kind == NODE_SCALAR ? names_find(node->text, names, names_count(names)) : -1;
    if (index < 0) {
        tree_error_set(config->error, ERROR_INPUT, node, path, "expected %s",
                       names_join(config->arena, names, names_count(names)));
        config->failed = true;
    }
    return index;
}

static void put(Config *config, const char *key, const char *value) {
    import_put(config->arena, config->import, key, value);
}

static void put_if_given(Config *config, const char *key, int value) {
    if (value) {
        import_put_count(config->arena, config->import, key, value);
    }
}

static void ask(Config *config, const char *key, const char *example, const char *path) {
    import_ask(config->arena, config->import, key, example,
               arena_format(config->arena, "%s is \"auto\", which the training script fills in", path));
}

/* global = micro × accumulation × data ranks, and DeepSpeed derives whichever is left out. */
static void read_batch(Config *config) {
    static const char global_key[] = "train_batch_size";
    static const char micro_key[] = "train_micro_batch_size_per_gpu";
    static const char steps_key[] = "gradient_accumulation_steps";
    int global = count(config, global_key, 1);
    int micro = count(config, micro_key, 1);
    int steps = count(config, steps_key, 1);
    if (!steps && !is_auto(config, steps_key) && !is_auto(config, global_key) &&
        !is_auto(config, micro_key) && !global != !micro) {
        steps = 1;
    }
    put_if_given(config, "training.global_batch", global);
    put_if_given(config, "training.micro_batch", micro);
    if (global) {
        config->import->accumulation = steps;
    } else {
        put_if_given(config, "training.accumulation", steps);
    }
    if (!global && !steps) {
        const char *path = is_auto(config, global_key) ? global_key : steps_key;
        if (is_auto(config, path)) {
            ask(config, "training.global_batch", "128", path);
        }
        import_ask(config->arena, config->import, "training.global_batch", "128",
                   "the config gives no batch size");
    }
    if (!micro && !(global && steps) && is_auto(config, micro_key)) {
        ask(config, "training.micro_batch", "1", micro_key);
    }
}

static void read_precision(Config *config) {
    static const char *const types[] = {"bf16", "fp16", "fp32", "bfloat16", "float16", "float32", NULL};
    const char *bf16_key = tree_get(config->root, "bfloat16") ? "bfloat16.enabled" : "bf16.enabled";
    bool bf16 = flag(config, bf16_key, false);
    bool fp16 = flag(config, "fp16.enabled", false);
    if (bf16 && fp16 && !config->failed) {
        tree_error_set(config->error, ERROR_INPUT, tree_find(config->root, bf16_key), bf16_key,
                       "fp16 is enabled too; DeepSpeed allows only one of them");
        config->failed = true;
    }
    if (bf16 || fp16) {
        put(config, "training.precision", bf16 ? "bf16" : "fp16");
    } else if (is_auto(config, bf16_key) || is_auto(config, "fp16.enabled")) {
        ask(config, "training.precision", "bf16", is_auto(config, bf16_key) ? bf16_key : "fp16.enabled");
    } else if (is_text(tree_find(config->root, "torch_autocast.enabled"), "true") ||
               is_text(tree_find(config->root, "amp.enabled"), "true")) {
        import_ask(config->arena, config->import, "training.precision", "bf16",
                   "the config leaves mixed precision to autocast");
    } else {
        put(config, "training.precision", "fp32");
        strings_add(config->arena, &config->import->remarks,
                    "Neither fp16 nor bf16 is enabled, which means fp32.");
    }
    int kept = choice(config, "data_types.grad_accum_dtype", types);
    if (kept >= 0) {
        put(config, "training.gradients", types[kept % 3]);
    }
}

static void read_optimizer(Config *config) {
    static const char *const theirs[] = {"adam", "adamw", "fusedadam", "sgd", "rmsprop"};
    static const char *const ours[] = {"adam", "adam", "adam", "sgd", "rmsprop"};
    const Node *type = tree_find(config->root, "optimizer.type");
    int index = type && type->kind == NODE_SCALAR ? names_find(type->text, theirs, COUNT_OF(theirs)) : -1;
    if (index >= 0) {
        take(config, "optimizer.type");
        put(config, "training.optimizer", ours[index]);
    }
}

static bool is_offloaded(Config *config, const char *what, const char *old_key) {
    static const char *const devices[] = {"none", "cpu", "nvme", NULL};
    const char *path = arena_format(config->arena, "zero_optimization.offload_%s.device", what);
    if (is_auto(config, path)) {
        ask(config, "training.offload", "optimizer", path);
    }
    int device = choice(config, path, devices);
    if (device == 2) {
        strings_add(config->arena, &config->import->unmodelled,
                    "%s: nvme (simulated as offload to host memory)", path);
    }
    return flag(config, old_key, false) || device > 0;
}

static void read_offload(Config *config, int stage) {
    bool optimizer = is_offloaded(config, "optimizer", "zero_optimization.cpu_offload");
    bool weights = is_offloaded(config, "param", "zero_optimization.cpu_offload_params");
    if ((weights && stage < 3) || (optimizer && stage < 1)) {
        strings_add(config->arena, &config->import->remarks, "At stage %d DeepSpeed does not offload the %s.",
                    stage, stage ? "parameters" : "optimizer or the parameters");
        weights = false;
        optimizer = optimizer && stage;
    }
    if (weights && !optimizer) {
        strings_add(config->arena, &config->import->unmodelled,
                    "offload_param without offload_optimizer (both are simulated on the host)");
    }
    if (weights || optimizer) {
        put(config, "training.offload", weights ? "all" : "optimizer");
    }
}

static void read_zero(Config *config) {
    static const char stage_key[] = "zero_optimization.stage";
    static const char *const stages[] = {"0", "1", "2", "3", NULL};
    const Node *section = tree_get(config->root, "zero_optimization");
    int stage = choice(config, stage_key, stages);
    if (section && section->kind != NODE_MAP) {
        stage = flag(config, "zero_optimization", false);
    }
    bool open = is_auto(config, stage_key) || is_auto(config, "zero_optimization");
    if (open) {
        ask(config, "parallel.zero", "2", stage_key);
    } else {
        put(config, "parallel.zero", stages[stage < 0 ? 0 : stage]);
    }
    read_offload(config, open ? 3 : stage < 0 ? 0 : stage);
    if (is_auto(config, "zero_optimization.overlap_comm")) {
        ask(config, "software.overlap_data", "true", "zero_optimization.overlap_comm");
    } else if (!open) {
        import_put_flag(config->arena, config->import, "software.overlap_data",
                        flag(config, "zero_optimization.overlap_comm", stage == 3));
    }
    if (!is_text(tree_find(config->root, "zero_optimization.mics_shard_size"), "-1")) {
        put_if_given(config, "parallel.shard_group", count(config, "zero_optimization.mics_shard_size", 0));
    }
}

static void read_model_parallelism(Config *config) {
    put_if_given(config, "parallel.tensor", count(config, "tensor_parallel.autotp_size", 0));
    int context = count(config, "sequence_parallel_size", 1);
    if (context > 1) {
        put_if_given(config, "parallel.context", context);
        put(config, "parallel.context_exchange", "all-to-all");
    }
    if (tree_get(config->root, "activation_checkpointing")) {
        import_ask(config->arena, config->import, "training.recompute", "full",
                   "activation_checkpointing only tunes recomputation; the training script turns it on");
    }
}

static bool is_taken(const Config *config, const Node *node) {
    for (int i = 0; i < config->taken.count; i++) {
        if (config->taken.items[i] == node) {
            return true;
        }
    }
    return false;
}

static void list_the_rest(Config *config, const Node *map, const char *prefix) {
    for (int i = 0; i < map->children.count; i++) {
        const Node *node = map->children.items[i];
        const char *path = keys_path(config->arena, prefix, node->key);
        if (is_taken(config, node)) {
            continue;
        }
        if (import_matches(path, harmless) || is_text(tree_get(node, "enabled"), "false")) {
            strings_add(config->arena, &config->import->harmless, "%.100s", path);
        } else if (node->kind == NODE_MAP) {
            list_the_rest(config, node, path);
        } else if (node->kind != NODE_NULL) {
            strings_add(config->arena, &config->import->unmodelled, "%.200s: %.60s", path,
                        node->kind == NODE_SCALAR ? node->text : "[...]");
        }
    }
}

static int count_settings(const Node *node) {
    int total = 1;
    for (int i = 0; node->kind == NODE_MAP && i < node->children.count; i++) {
        total += count_settings(node->children.items[i]);
    }
    return total;
}

static bool check_is_deepspeed(const char *file, const Node *root, Error *error) {
    if (tree_get(root, "model_type") || tree_get(root, "architectures")) {
        return error_input(
            error, "%s: a Hugging Face config needs no import; give its path to --model or 'model:'", file);
    }
    if (count_settings(root) > LIMIT_SETTINGS) {
        return error_input(error, "%s: more than %d settings; is it a DeepSpeed config?", file,
                           LIMIT_SETTINGS);
    }
    bool known = false;
    for (int i = 0; i < root->children.count; i++) {
        const Node *node = root->children.items[i];
        known = known || import_matches(node->key, known_sections);
        if (import_matches(node->key, "fp16 bf16 bfloat16") && node->kind != NODE_MAP &&
            node->kind != NODE_NULL) {
            return tree_error(error, node, node->key, "expected an object such as {\"enabled\": true}");
        }
    }
    return known ||
           error_input(error,
                       "%s: not a DeepSpeed config: it has no batch size, zero_optimization, fp16 or bf16",
                       file);
}

bool deepspeed_import(Arena *arena, const char *file, const char *text, Import *import, Error *error) {
    Config config = {.arena = arena, .import = import, .error = error};
    if (!foreign_parse_json(arena, file, text, &config.root, error) ||
        !check_is_deepspeed(file, config.root, error)) {
        return false;
    }
    const Node *stack = import->document ? tree_find(import->document, "software.stack") : NULL;
    put(&config, "software.stack",
        stack && strstr(stack->text, "megatron") ? "megatron-deepspeed" : "deepspeed");
    read_batch(&config);
    read_precision(&config);
    read_optimizer(&config);
    read_zero(&config);
    read_model_parallelism(&config);
    list_the_rest(&config, config.root, "");
    return !config.failed;
}
