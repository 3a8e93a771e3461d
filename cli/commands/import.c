/* rigsim import: other programs' settings as a scenario. */
#include <string.h>
#include <unistd.h>

#include "cli/arguments/command.h"
#include "cli/text/print.h"
#include "scenarios/import/import.h"
#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/document/foreign_text.h"

static bool read_kind(Arena *arena, const Arguments *arguments, ImportKind *kind, Error *error) {
    const char *name = arguments_value(arguments, "--from");
    int count = names_count(import_kind_names);
    int index = name ? names_find(name, import_kind_names, count) : IMPORT_DETECT;
    if (index < 0) {
        return error_unknown(error, "--from %.80s: %s", name,
                             names_suggest(arena, name, import_kind_names, count));
    }
    *kind = (ImportKind)index;
    return true;
}

static bool read_file(Arena *arena, ImportKind kind, const char *path, Import *import, Error *error) {
    const char *text = NULL;
    return foreign_load(arena, path, &text, error) &&
           import_read(arena, kind, strcmp(path, "-") == 0 ? TREE_STDIN_NAME : path, text, import, error);
}

/* Operands are files, unless flags are among them: then a command starts after the .json and .txt files. */
static int count_files(const Strings *operands) {
    bool has_flags = false;
    for (int i = 0; i < operands->count; i++) {
        has_flags =
            has_flags || strncmp(operands->items[i], "--", 2) == 0 || strstr(operands->items[i], " --");
    }
    for (int i = 0; has_flags && i < operands->count; i++) {
        const char *ending = strrchr(operands->items[i], '.');
        if (!ending || strstr(operands->items[i], "--") ||
            (strcmp(ending, ".json") != 0 && strcmp(ending, ".txt") != 0)) {
            return i;
        }
    }
    return operands->count;
}

static bool read_inputs(Arena *arena, const Arguments *arguments, Import *import, Error *error) {
    const Strings *operands = &arguments->operands;
    ImportKind kind = IMPORT_DETECT;
    if (!read_kind(arena, arguments, &kind, error)) {
        return false;
    }
    if (operands->count == 0) {
        if (isatty(STDIN_FILENO)) {
            (void)fputs("Paste the config, the command or the matrix, then press Ctrl-D.\n", stderr);
        }
        return read_file(arena, kind, "-", import, error);
    }
    int files = count_files(operands);
    TextBuilder command = {0};
    for (int i = files; i < operands->count; i++) {
        const char *word = operands->items[i];
        text_append(arena, &command, arena_format(arena, strstr(word, "--") ? "%s " : "'%s' ", word));
    }
    if (files < operands->count &&
        !import_read(arena, IMPORT_MEGATRON, "the arguments", text_of(&command), import, error)) {
        return false;
    }
    for (int i = 0; i < files; i++) {
        if (!read_file(arena, kind, operands->items[i], import, error)) {
            return false;
        }
    }
    return true;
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
        !import_finish(arena, &import, error)) {
        return false;
    }
    if (arguments->json) {
        if (!print_json(tree_to_json(import.document), error)) {
            return false;
        }
    } else {
        (void)fputs(import_yaml(arena, &import), stdout);
    }
    /* On one screen the comments have just said it. */
    if (arguments->json || !isatty(STDOUT_FILENO) || !isatty(STDERR_FILENO)) {
        (void)fputs(import_report(arena, &import, ""), stderr);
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
    {.name = "--from", .value = "KIND", .help = "deepspeed, megatron or topo; detected by default"},
    {0},
};

static const char *const examples[] = {
    "rigsim import ds_config.json --model llama-3.1-8b --cluster 8xa100 > job.yaml",
    "rigsim import train.sh --gpu h100",
    "rigsim import --cluster 8xh100 -- --num-layers 24 --hidden-size 2048 --num-attention-heads 16",
    "nvidia-smi topo -m | rigsim import --gpu 4090",
    NULL,
};

const Command import_command = {
    .summary = "Turn a DeepSpeed config, a Megatron-LM command or nvidia-smi topo -m into a scenario",
    .usage = "[FILE...] [options]\n[options] -- MEGATRON-COMMAND",
    .description =
        "Prints scenario YAML. Without a file it reads standard input; several files are merged. What "
        "the input leaves open, and the settings that rigsim does not model, are listed as comments "
        "and on standard error. Nothing is run, and shell variables are not expanded.",
    .examples = examples,
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON,
    .flags = flags,
    .order = 150,
    .run = run,
};
