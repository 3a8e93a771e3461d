#include "scenarios/import/frameworks/inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "scenarios/import/frameworks/hooks.h"
#include "sim/document/foreign_text.h"

#define LIMIT_PARENTS 5 /* examples name files from the root of their repository */

/* In the order in which their marks are tried. */
static const char *const frameworks[] = {"deepspeed",      "accelerate", "axolotl",       "torchtune",
                                         "swift-megatron", "swift",      "llama-factory", "llama-factory-1",
                                         "megatron",       "trl",        "trainer"};

static void read_named_config(Reading *reading, const Node *row);

static const Hook hooks[] = {
    {"feed_forward", megatron_feed_forward},
    {"latent_heads", megatron_latent_heads},
    {"expert_layers", megatron_expert_layers},
    {"vocabulary", megatron_vocabulary},
    {"window", megatron_window},
    {"chunks", megatron_chunks},
    {"deepspeed_batch", batch_of_deepspeed},
    {"least_batch", batch_at_least},
    {"responses", batch_of_responses},
    {"model", recipe_model},
    {"lora_targets", recipe_lora_targets},
    {"cut_off", recipe_cut_off},
    {"dropout", megatron_dropout},
    {"optimizer_copies", megatron_optimizer_copies},
    {"pairs", batch_of_pairs},
    {"task", recipe_task},
    {"machines", recipe_machines},
    {"shard_group", recipe_shard_group},
    {"offload_activations", recipe_offload_activations},
    {"config", read_named_config},
    {0},
};

static const Node *table_named(Inputs *inputs, const char *name) {
    const Node *table = NULL;
    for (int i = 0; i < inputs->tables.count; i++) {
        if (strcmp(inputs->tables.items[i]->key, name) == 0) {
            return inputs->tables.items[i];
        }
    }
    if (!table_load(inputs->arena, name, &table, inputs->error)) {
        return NULL;
    }
    Node *named = tree_copy(inputs->arena, table);
    named->key = name;
    ARRAY_PUSH(inputs->arena, &inputs->tables, named);
    return named;
}

/* `*table` stays NULL when no framework has such settings. */
static bool recognise(Inputs *inputs, const Settings *settings, const char **table) {
    for (int i = 0; i < COUNT_OF(frameworks) && !*table; i++) {
        const Node *candidate = table_named(inputs, frameworks[i]);
        if (!candidate) {
            return false;
        }
        *table = table_recognises(candidate, settings) ? frameworks[i] : NULL;
    }
    return true;
}

/* NULL on failure. */
static Reading *start(Inputs *inputs, const char *table, const char *file, Settings settings) {
    Reading *reading = ARENA_NEW(inputs->arena, Reading, 1);
    *reading = (Reading){inputs->arena, file,           table_named(inputs, table), settings, hooks,
                         inputs,        inputs->import, .error = inputs->error};
    if (!reading->table) {
        return NULL;
    }
    if (tree_stated(reading->table, "label")) {
        strings_add(inputs->arena, &inputs->import->sources, "%s (%s)", table_text(reading->table, "label"),
                    file);
    }
    ARRAY_PUSH(inputs->arena, &inputs->readings, reading);
    return reading_start(reading) ? reading : NULL;
}

static bool parse(Inputs *inputs, const char *file, const char *text, Settings *settings) {
    const Node *root = NULL;
    bool parsed = *foreign_skip_comments(text) == '{'
                      ? foreign_parse_json(inputs->arena, file, text, &root, inputs->error)
                      : tree_parse(inputs->arena, file, text, strlen(text), &root, inputs->error);
    return parsed && settings_from_tree(inputs->arena, root, settings, inputs->error);
}

/* The file that `setting` names: one that the script writes, or one here, beside the input or above that.
 * `*file` stays NULL when there is none. */
static bool load_named(Inputs *inputs, const Setting *setting, const char **file, Settings *settings) {
    Arena *arena = inputs->arena;
    for (int i = inputs->written.count - 1; i >= 0; i--) {
        if (strcmp(inputs->written.items[i].path, setting->value) == 0) {
            *file = setting->value;
            return parse(inputs, *file, inputs->written.items[i].text, settings);
        }
    }
    struct stat status;
    if (setting->open || !setting->file) {
        return true;
    }
    const char *slash = strrchr(setting->file, '/'), *text = NULL;
    const char *folder =
        arena_format(arena, "%.*s", slash ? (int)(slash - setting->file) + 1 : 0, setting->file);
    for (int up = -1; up <= LIMIT_PARENTS; up++) {
        const char *path = up < 0 ? setting->value : arena_format(arena, "%s%s", folder, setting->value);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            *file = path;
            strings_add(arena, &inputs->import->files, "%s", path);
            return foreign_load(arena, path, &text, inputs->error) && parse(inputs, path, text, settings);
        }
        folder = up < 0 ? folder : arena_format(arena, "%s../", folder);
    }
    return true;
}

/* A config of the row's `table`, unless one is among the inputs. */
static void read_named_config(Reading *reading, const Node *row) {
    Inputs *inputs = reading->context;
    const char *table = table_text(row, "table"), *file = NULL;
    Setting *setting = settings_find(&reading->settings, table_text(row, "theirs"));
    if (!setting || setting->taken || value_matches(setting->value, "off")) {
        return;
    }
    setting->taken = true;
    for (int i = 0; i < inputs->readings.count; i++) {
        if (strcmp(inputs->readings.items[i]->table->key, table) == 0) {
            return;
        }
    }
    Settings settings = {0};
    reading->failed = !load_named(inputs, setting, &file, &settings);
    if (file && !reading->failed) {
        reading->failed = !start(inputs, table, file, settings);
    } else if (!tree_find(reading->import->document, "parallel.zero") &&
               strcmp(setting->name, "deepspeed_config") != 0) {
        recipe_zero_by_name(reading, setting);
    } else {
        setting->taken = false;
    }
}

bool inputs_read_settings(Inputs *inputs, const char *table, const char *file, Settings settings,
                          bool *recognised) {
    if (!recognise(inputs, &settings, &table)) {
        return false;
    }
    *recognised = table != NULL;
    return !table || start(inputs, table, file, settings);
}

bool inputs_read_tree(Inputs *inputs, const char *table, const Node *root, bool *recognised) {
    Settings settings = {0};
    return settings_from_tree(inputs->arena, root, &settings, inputs->error) &&
           inputs_read_settings(inputs, table, root->file, settings, recognised);
}

/* The Trainer takes JSON in a flag, or a file of it, where its recipes have a mapping. */
static bool spread_mappings(Inputs *inputs, Settings *settings) {
    for (int i = 0; i < settings->count; i++) {
        Setting outer = settings->items[i];
        Settings inner = {0};
        const char *file = NULL;
        if (!outer.value || outer.open ||
            !import_matches(outer.name, "fsdp_config accelerator_config gradient_checkpointing_kwargs")) {
            continue;
        }
        bool is_inline = outer.value[0] == '{';
        if (!(is_inline ? parse(inputs, outer.shown, outer.value, &inner)
                        : load_named(inputs, &outer, &file, &inner))) {
            return false;
        }
        settings->items[i].taken = is_inline || file;
        for (int j = 0; j < inner.count; j++) {
            Setting setting =
                is_inline ? (Setting){.value = inner.items[j].value, .file = outer.file, .line = outer.line}
                          : inner.items[j];
            setting.name = setting.shown =
                arena_format(inputs->arena, "%s.%s", outer.name, inner.items[j].name);
            settings_add(inputs->arena, settings, setting);
        }
    }
    return true;
}

/* The command's own settings win over those of the recipe that it names. */
static bool add_recipe(Inputs *inputs, Launch *launch) {
    Setting *named = settings_find(&launch->program, "config");
    const Setting *program = settings_find(&launch->program, "program");
    const char *file = NULL;
    Settings merged = {0};
    if (!named || (program && import_matches(program->value, "torchtitan*"))) {
        return true;
    }
    named->taken = true;
    if (!load_named(inputs, named, &file, &merged)) {
        return false;
    }
    if (!file) {
        return tree_unknown(inputs->error, setting_node(inputs->arena, named, ""), NULL,
                            "cannot find the recipe %.200s; give its path in the command, or import it alone",
                            named->value);
    }
    for (int i = 0; i < launch->program.count; i++) {
        settings_add(inputs->arena, &merged, launch->program.items[i]);
    }
    launch->program = merged;
    return true;
}

/* Keeps the commands that train. Beside one that a launcher starts, a plain one only prepares for it. */
static bool keep_training(Inputs *inputs, Launches *launches) {
    int kept = 0;
    bool any_launched = false;
    for (int i = 0; i < launches->count; i++) {
        Launch launch = launches->items[i];
        const char *table = NULL;
        if (!recognise(inputs, &launch.program, &table)) {
            return false;
        }
        bool names_recipe =
            settings_find(&launch.program, "program") && settings_find(&launch.program, "config");
        if (!(table || (launch.is_launched && names_recipe)) || (kept && !launch.line) ||
            (any_launched && !launch.is_launched)) {
            continue;
        }
        kept = launch.is_launched && !any_launched ? 0 : kept;
        any_launched = any_launched || launch.is_launched;
        launches->items[kept++] = launch;
    }
    launches->count = kept;
    return true;
}

/* `*chosen` is the first command that trains, or NULL. */
static bool choose_launch(Inputs *inputs, const char *file, Launches launches, const char **table,
                          Launch **chosen) {
    if (!keep_training(inputs, &launches)) {
        return false;
    }
    for (int i = 0; i < launches.count; i++) {
        Launch *launch = &launches.items[i];
        if (*chosen && (*chosen)->doubtful_line) {
            return tree_error(inputs->error, (&(Node){.file = file, .line = (*chosen)->doubtful_line}), NULL,
                              "the script does not settle this branch, which chooses between the commands on "
                              "lines %d and %d; give its variable with --var NAME=VALUE",
                              (*chosen)->line, launch->line);
        }
        if (*chosen) {
            strings_add(inputs->arena, &inputs->import->unmodelled, "a further run that line %d starts",
                        launch->line);
        }
        *chosen = *chosen ? *chosen : launch;
    }
    return !*chosen || (add_recipe(inputs, *chosen) && spread_mappings(inputs, &(*chosen)->program) &&
                        recognise(inputs, &(*chosen)->program, table));
}

bool inputs_read_script(Inputs *inputs, const char *table, const char *file, const char *text,
                        bool *recognised) {
    Arena *arena = inputs->arena;
    Script script;
    Launches launches = {0};
    Launch *launch = NULL;
    if (!script_follow(arena, file, text, inputs->variables, &script, inputs->error) ||
        !launches_of(arena, file, &script, &launches, inputs->error)) {
        return false;
    }
    for (int i = 0; i < script.written.count; i++) {
        ScriptFile written = script.written.items[i];
        if (!script_unknown(&script, written.text)) {
            ARRAY_PUSH(arena, &inputs->written,
                       (ScriptFile){script_shown(arena, &script, written.path), written.text});
        }
    }
    if (!choose_launch(inputs, file, launches, &table, &launch)) {
        return false;
    }
    *recognised = launch && table;
    if (!*recognised) {
        return true;
    }
    Reading *launcher = start(inputs, "launcher", file, launch->launcher);
    if (!launcher) {
        return false;
    }
    launch_count_gpus(arena, launch, launcher);
    launch_report(arena, &script, launch, inputs->import);
    return !launcher->failed && start(inputs, table, file, launch->program);
}

static void offload_activations(Arena *arena, Import *import) {
    const Node *state = tree_find(import->document, "training.offload"),
               *own = tree_scalar(arena, "activations", false);
    Node *both = tree_new(arena, NODE_LIST);
    bool is_alone = !state || strcmp(state->text, own->text) == 0;
    if (!is_alone) {
        tree_add(arena, both, NULL, state);
        tree_add(arena, both, NULL, own);
    }
    import_put_node(arena, import, "training.offload", is_alone ? own : both);
}

/* A config that a closing row reads joins the list, and is closed in its turn. */
bool inputs_close(Inputs *inputs) {
    for (int i = 0; i < inputs->readings.count; i++) {
        if (!reading_close(inputs->readings.items[i])) {
            return false;
        }
    }
    if (inputs->import->pending.offloads_activations) {
        offload_activations(inputs->arena, inputs->import);
    }
    for (int i = 0; i < inputs->readings.count; i++) {
        const Strings *open = &inputs->readings.items[i]->open_keys;
        for (int j = 0; j < open->count; j++) {
            import_put_node(inputs->arena, inputs->import, open->items[j], NULL);
        }
    }
    return true;
}
