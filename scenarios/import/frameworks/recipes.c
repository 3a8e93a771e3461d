/* What fine-tuning recipes say in names and lists. */
#include <string.h>

#include "scenarios/import/frameworks/hooks.h"
#include "sim/document/keys.h"

void recipe_model(Reading *reading, const Node *row) {
    const Setting *setting = reading_take(reading, table_text(row, "theirs"), "model");
    reading->import->names_model = true;
    const Node *values = tree_get(row, "values");
    const char *name = setting ? setting->value : NULL;
    for (int i = 0; setting && values && i < values->children.count; i++) {
        name = import_matches(setting->value, values->children.items[i]->key)
                   ? values->children.items[i]->text
                   : name;
    }
    if (name) {
        bool has_keys = tree_get(reading->import->document, "model") != NULL &&
                        tree_get(reading->import->document, "model")->kind == NODE_MAP;
        import_put_node(reading->arena, reading->import, has_keys ? "model.base" : "model",
                        tree_scalar(reading->arena, name, true));
    }
}

/* The list may be one of names, or a regular expression that has them. */
void recipe_lora_targets(Reading *reading, const Node *row) {
    enum {
        QUERY = 1,
        KEY = 2,
        VALUE = 4,
        OUTPUT = 8,
        UP = 16,
        DOWN = 32,
        ALL = 63
    };
    static const struct {
        const char *patterns;
        int layers;
    } names[] = {
        {"all all-linear* *all_linear*", ALL},
        {"*qkv* *query_key_value* *c_attn* *W_pack* *(q|k|v*", QUERY | KEY | VALUE},
        {"*q_proj* *q_a_proj* *query*", QUERY},
        {"*k_proj* *kv_a_proj* *key*", KEY},
        {"*v_proj* *kv_b_proj* *value*", VALUE},
        {"*o_proj* *out_proj* *output_proj* *linear_proj* *|o)_proj*", OUTPUT},
        {"*up_proj* *gate_proj* *fc1* *w1* *|up|* *(up|*", UP},
        {"*down_proj* *fc2* *w2* *|down*", DOWN},
    };
    static const struct {
        const char *name;
        int layers;
    } choices[] = {
        {"qv", QUERY | VALUE}, {"qkv", QUERY | KEY | VALUE}, {"attention", ALL - UP - DOWN}, {"all", ALL}};
    const char *key = table_text(row, "ours");
    const Setting *setting = reading_take(reading, table_text(row, "theirs"), key);
    const Setting *mlp = settings_find(&reading->settings, table_text(row, "with_feed_forward"));
    if (!setting) {
        return;
    }
    int layers = mlp && value_matches(mlp->value, "true") ? UP | DOWN : 0, choice = 0;
    for (int i = 0; i < COUNT_OF(names); i++) {
        layers |= import_matches(setting->value, names[i].patterns) ? names[i].layers : 0;
    }
    while (choice + 1 < COUNT_OF(choices) && (!layers || (layers & ~choices[choice].layers))) {
        choice++;
    }
    import_put(reading->arena, reading->import, key, choices[choice].name);
    if (layers != choices[choice].layers || import_matches(setting->value, "*embed* *lm_head*")) {
        strings_add(reading->arena, &reading->import->unmodelled, "%s (simulated as the nearest choice, %s)",
                    setting_text(reading->arena, setting), choices[choice].name);
    }
}

/* A recipe gives a length's limit and not its mean, for which half of that stands in. */
void recipe_cut_off(Reading *reading, const Node *row) {
    Arena *arena = reading->arena;
    const char *key = table_text(row, "ours");
    int limit = reading_count(reading, table_text(row, "theirs"), key, 0);
    if (limit > 0) {
        Question mean = {keys_path(arena, key, "mean"), arena_format(arena, "%d", (limit + 1) / 2),
                         "the recipe gives only the limit", .is_assumed = true};
        import_put(arena, reading->import, mean.key, mean.example);
        import_put_count(arena, reading->import, keys_path(arena, key, "max"), limit);
        import_add_question(arena, reading->import, mean);
    } else {
        import_ask(reading->arena, reading->import, key, "512", "the data set decides it");
    }
}

void recipe_zero_by_name(Reading *reading, const Setting *setting) {
    static const char *const stages[] = {"*zero0* *z0*", "*zero1* *z1*", "*zero2* *z2*", "*zero3* *z3*"};
    Arena *arena = reading->arena;
    Import *import = reading->import;
    const char *slash = strrchr(setting->value, '/'), *name = slash ? slash + 1 : setting->value;
    const char *reason =
        arena_format(arena, "%s was not found; name that file too", setting_text(arena, setting));
    int stage = COUNT_OF(stages) - 1;
    while (stage >= 0 && !import_matches(name, stages[stage])) {
        stage--;
    }
    if (stage < 0 || setting->open) {
        import_add_question(arena, import,
                            (Question){"parallel.zero", "3", reason, .stops = setting->open != NULL});
        strings_add(arena, &reading->open_keys, "parallel.zero");
        return;
    }
    const char *value = arena_format(arena, "%d", stage);
    import_put(arena, import, "parallel.zero", value);
    import_add_question(arena, import, (Question){"parallel.zero", value, reason, .is_assumed = true});
    import_put(arena, import, "software.sharding", "deepspeed");
    if (strstr(name, "offload") && stage) {
        import_put(arena, import, "training.offload", stage == 3 ? "all" : "optimizer");
    }
}

static bool is_written(const Reading *reading, const char *names) {
    const Setting *setting = settings_find(&reading->settings, names);
    return setting && !setting->is_default;
}

/* Sets `task`: to the row's setting, or else to what a TRL script's name or its settings show. */
void recipe_task(Reading *reading, const Node *row) {
    static const char *const tasks[] = {"grpo", "rloo", "orpo", "dpo",    "kto",
                                        "cpo",  "gkd",  "ppo",  "reward", "sft"};
    const Setting *program = settings_find(&reading->settings, "program");
    const Setting *named = reading_take(reading, table_text(row, "theirs"), "training.objective");
    Setting task = named ? *named : (Setting){.taken = true};
    if (!named && settings_find(&reading->settings, "task")) {
        return;
    }
    for (int i = 0; program && !task.value && i < COUNT_OF(tasks); i++) {
        task.value = strstr(program->value, tasks[i]) ? tasks[i] : NULL;
    }
    if (!task.value && is_written(reading, "num_generations reward_funcs max_completion_length")) {
        task.value = "grpo";
    } else if (!task.value && is_written(reading, "beta max_prompt_length")) {
        task.value = "dpo";
        strings_add(reading->arena, &reading->import->remarks,
                    "Its beta or max_prompt_length shows preference training, which is taken as DPO.");
    }
    task.name = "task";
    task.value = task.value ? task.value : "sft";
    settings_add(reading->arena, &reading->settings, task);
}

/* accelerate counts the processes on all machines. */
void recipe_machines(Reading *reading, const Node *row) {
    const Setting *setting = settings_find(&reading->settings, table_text(row, "theirs"));
    int machines = reading_count(reading, table_text(row, "theirs"), "cluster.nodes", 0);
    int gpus = import_count(reading->import, "cluster.gpus", 0);
    if (machines > 1 && gpus % machines) {
        reading_refuse(reading, setting,
                       arena_format(reading->arena, "%d processes do not divide among them", gpus));
    } else if (machines > 1 && gpus) {
        import_put_count(reading->arena, reading->import, "cluster.gpus_per_node", gpus / machines);
    }
}

/* Their degree of sharding leaves out the context ranks, which shard too. */
void recipe_shard_group(Reading *reading, const Node *row) {
    Setting *setting = settings_find(&reading->settings, table_text(row, "theirs"));
    if (setting && value_matches(setting->value, "-1")) {
        setting->taken = true;
        return;
    }
    long long shards = reading_count(reading, table_text(row, "theirs"), "parallel.shard_group", 0);
    const Setting *copies = settings_find(&reading->settings, "*replicate_size *replicate_dim");
    if (shards > 0 && copies && !value_matches(copies->value, "1")) {
        import_put_count(reading->arena, reading->import, "parallel.shard_group",
                         shards * import_count(reading->import, "parallel.context", 1));
    }
}

/* It joins whatever else is offloaded, which a later input may say. */
void recipe_offload_activations(Reading *reading, const Node *row) {
    Setting *setting = settings_find(&reading->settings, table_text(row, "theirs"));
    if (setting && !setting->open) {
        setting->taken = true;
        reading->import->pending.offloads_activations = value_matches(setting->value, "on");
    }
}
