/* rigsim import: other programs' settings as a scenario. */
#include <string.h>
#include <unistd.h>

#include "cli/arguments/command.h"
#include "cli/text/print.h"
#include "scenarios/import/import.h"
#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/document/foreign_text.h"

static bool read_kind(Arena *arena, const Arguments *arguments, const char **kind, Error *error) {
    const char *name = arguments_value(arguments, "--from");
    int count = names_count(import_kind_names);
    int index = name ? names_find(name, import_kind_names, count) : count;
    if (index < 0) {
        return error_unknown(error, "--from %.80s: %s", name,
                             names_suggest(arena, name, import_kind_names, count));
    }
    *kind = import_kind_names[index];
    return true;
}

static bool add_file(Arena *arena, const char *kind, const char *path, ImportInputs *inputs, Error *error) {
    ARRAY_PUSH(arena, inputs,
               (ImportInput){kind, strcmp(path, "-") == 0 ? TREE_STDIN_NAME : path, NULL, NULL});
    return foreign_load(arena, path, &inputs->items[inputs->count - 1].text, error);
}

/* Operands are files, unless flags are among them: then a command starts after the configs and matrices. */
static int count_files(const Strings *operands) {
    bool has_flags = false;
    for (int i = 0; i < operands->count; i++) {
        has_flags =
            has_flags || strncmp(operands->items[i], "--", 2) == 0 || strstr(operands->items[i], " --");
    }
    for (int i = 0; has_flags && i < operands->count; i++) {
        if (strstr(operands->items[i], "--") ||
            !import_matches(operands->items[i], "*.json *.txt *.yaml *.yml")) {
            return i;
        }
    }
    return operands->count;
}

/* The shell has split these words already, unless one of them is the whole command. */
static const char *as_script(Arena *arena, const Strings *operands, int first) {
    TextBuilder command = {0};
    for (int i = first; i < operands->count; i++) {
        const char *word = operands->items[i];
        bool is_plain = strstr(word, " --") || strchr(word, '\'') || !strpbrk(word, " ()|;&<>#\"");
        text_append(arena, &command, arena_format(arena, is_plain ? "%s " : "'%s' ", word));
    }
    return text_of(&command);
}

static bool read_inputs(Arena *arena, const Arguments *arguments, Import *import, Error *error) {
    const Strings *operands = &arguments->operands;
    Strings variables = arguments_values(arena, arguments, "--var");
    const char *kind = NULL;
    ImportInputs inputs = {0};
    for (int i = 0; i < variables.count; i++) {
        if (!strchr(variables.items[i], '=')) {
            return error_input(error, "--var %.80s: expected NAME=VALUE", variables.items[i]);
        }
    }
    if (!read_kind(arena, arguments, &kind, error)) {
        return false;
    }
    if (operands->count == 0 && isatty(STDIN_FILENO)) {
        (void)fputs("Paste the recipe, the command or the matrix, then press Ctrl-D.\n", stderr);
    }
    if (operands->count == 0 && !add_file(arena, kind, "-", &inputs, error)) {
        return false;
    }
    int files = count_files(operands);
    if (files < operands->count) {
        ARRAY_PUSH(arena, &inputs,
                   (ImportInput){NULL, "the arguments", as_script(arena, operands, files), NULL});
    }
    for (int i = 0; i < files; i++) {
        if (!add_file(arena, kind, operands->items[i], &inputs, error)) {
            return false;
        }
    }
    return import_read(arena, inputs, variables, import, NULL, error);
}

static bool read_answers(Arena *arena, const Arguments *arguments, Import *import, Error *error) {
    static const char *const named[][2] = {
        {"--model", "model"}, {"--cluster", "cluster"}, {"--gpu", "cluster.gpu"}};
    const Node *value = NULL;
    for (int i = 0; i < COUNT_OF(named); i++) {
        const char *text = arguments_value(arguments, named[i][0]);
        if (text && (!arguments_read_name(arena, named[i][0], text, &value, error) ||
                     !import_override(arena, import, named[i][1], value, error))) {
            return false;
        }
    }
    Strings settings = arguments_values(arena, arguments, "--set");
    for (int i = 0; i < settings.count; i++) {
        const char *key = NULL;
        if (!arguments_read_setting(arena, settings.items[i], &key, &value, error) ||
            !import_override(arena, import, key, value, error)) {
            return false;
        }
    }
    return true;
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    Import import = {0};
    if (!read_inputs(arena, arguments, &import, error) || !read_answers(arena, arguments, &import, error) ||
        !import_finish(arena, &import, error) || !import_check(arena, &import, error)) {
        return false;
    }
    if (arguments->json) {
        if (!print_json(tree_to_json(import.document), error)) {
            return false;
        }
    } else {
        (void)fputs(import_yaml(arena, &import), stdout);
    }
    /* On one screen the scenario has just said it. */
    if (arguments->json || !isatty(STDOUT_FILENO) || !isatty(STDERR_FILENO)) {
        (void)fputs(import_report(arena, &import), stderr);
    }
    return true;
}

static const Flag flags[] = {
    {.name = "--model",
     .value = "MODEL",
     .help = "A built-in model, or a Hugging Face config.json or its folder"},
    {.name = "--cluster", .value = "CLUSTER", .help = "The cluster, such as 8xa100 or 4xdgx-h100"},
    {.name = "--gpu", .value = "GPU", .help = "The GPU, when the input gives only their number"},
    {.name = "--set",
     .value = "KEY=VALUE",
     .help = "Set a scenario key that the input leaves open",
     .repeats = true},
    {.name = "--var",
     .value = "NAME=VALUE",
     .help = "A variable that a script takes from outside; 1=VALUE is its first argument",
     .repeats = true},
    {.name = "--from",
     .value = "KIND",
     .help = "axolotl, llama-factory, torchtune, trl, trainer, swift, accelerate, deepspeed, megatron or "
             "topo; detected by default"},
    {0},
};

static const char *const examples[] = {
    "rigsim import --cluster 2xa100 -- swift sft --model Qwen/Qwen3-4B --max_length 2048",
    "rigsim import ds_config.json --model llama-3.1-8b --cluster 8xa100 > job.yaml",
    "rigsim import train.sh --gpu h100",
    "rigsim import --cluster 8xh100 -- --num-layers 24 --hidden-size 2048 --num-attention-heads 16",
    "nvidia-smi topo -m | rigsim import --gpu 4090",
    NULL,
};

const Command import_command = {
    .summary = "Turn a recipe, a launch script, a config or nvidia-smi topo -m into a scenario",
    .usage = "[FILE...] [options]\n[options] -- COMMAND",
    .description =
        "Prints scenario YAML. Without a file it reads standard input; several files are merged. What "
        "the input leaves open, and the settings that rigsim does not model, are listed in the scenario "
        "and on standard error. A script is followed, and never run.",
    .examples = examples,
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON,
    .flags = flags,
    .order = 150,
    .run = run,
};
