#include "scenarios/import/frameworks/launch.h"

#include <ctype.h>
#include <string.h>

#include "sim/base/text.h"

#define LIMIT_VALUE_BYTES 20000

static const char front_ends[] = "swift megatron trl axolotl llamafactory-cli lmf tune";
static const char launchers[] =
    "torchrun deepspeed accelerate mpirun torch.distributed.run torch.distributed.launch";
static const char usual_environment[] =
    "CUDA_DEVICE_MAX_CONNECTIONS=1 CUDA_HOME=* NCCL_DEBUG* *_TIMEOUT* *_ERROR_HANDLING=*";
static const char counting_flags[] = "nproc_per_node nnodes num_gpus num_nodes num_processes num_machines";
static const char counting_variables[] =
    "NPROC_PER_NODE NNODES CUDA_VISIBLE_DEVICES ASCEND_RT_VISIBLE_DEVICES";

typedef struct {
    Arena *arena;
    const char *file;
    const Script *script;
    Launch *launch;
    Settings *settings; /* that take the next flag */
    Setting flag;       /* that takes the next value, if it has a name */
} Splitter;

static const char *base_name(const char *word) {
    return strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
}

static bool is_flag(const char *word) {
    word = script_past_marks(word);
    return word[0] == '-' && word[1] == '-' && isalpha((unsigned char)word[2]);
}

static void add_value(Splitter *splitter, const char *word) {
    Setting *flag = &splitter->flag;
    const Unknown *unknown = script_unknown(splitter->script, word);
    if (unknown && !flag->open) {
        flag->open = script_explain(splitter->arena, unknown);
        bool is_whole = unknown->kind == UNKNOWN_VARIABLE && !flag->value[0] && !*script_past_marks(word);
        flag->variable = is_whole ? unknown->text : NULL;
    }
    if (strlen(flag->value) < LIMIT_VALUE_BYTES) {
        flag->value = arena_format(splitter->arena, "%s%s%s", flag->value, flag->value[0] ? " " : "",
                                   script_shown(splitter->arena, splitter->script, word));
    }
}

static void end_flag(Splitter *splitter) {
    Setting flag = splitter->flag;
    splitter->flag = (Setting){0};
    if (!flag.name) {
        return;
    }
    flag.value = import_matches(flag.value, "none null") && !flag.open && strcmp(flag.value, "none") != 0
                     ? NULL
                     : flag.value;
    Settings named = {0};
    settings_add(splitter->arena, &named, flag);
    Settings *settings = import_matches(named.items[0].name, counting_flags) ? &splitter->launch->launcher
                                                                             : splitter->settings;
    if (settings_add(splitter->arena, settings, flag) && !flag.open) {
        strings_add(splitter->arena, &splitter->launch->repeated, "%s", flag.shown);
    }
}

/* `word` is --name, --name=value or name=value; scripts also quote "--name value" as one word. */
static void start_flag(Splitter *splitter, Word word) {
    const char *text = script_past_marks(word.text);
    int length = (int)strcspn(text, "= "), dashes = (int)strspn(text, "-");
    end_flag(splitter);
    const char *shown =
        script_shown(splitter->arena, splitter->script, arena_format(splitter->arena, "%.*s", length, text));
    splitter->flag = (Setting){shown + dashes,       shown, "", .file = splitter->file, .line = word.line,
                               .is_flag = dashes > 0};
    if (text != word.text) {
        splitter->flag.open = script_explain(splitter->arena, script_unknown(splitter->script, word.text));
    }
    if (text[length]) {
        add_value(splitter, text + length + 1);
    }
    if (text[length] == '=') {
        end_flag(splitter);
    }
}

static void add_named(Splitter *splitter, Settings *settings, const char *name, Word word) {
    end_flag(splitter);
    splitter->flag = (Setting){name, NULL, "", .file = splitter->file, .line = word.line, .taken = true};
    add_value(splitter, word.text);
    settings_add(splitter->arena, settings, splitter->flag);
    splitter->flag = (Setting){0};
}

/* A variable after a flag is its value, unless it is named as lists of flags are. */
static bool stands_for_flags(const Splitter *splitter, const Unknown *unknown, const char *word) {
    return unknown && unknown->kind != UNKNOWN_BRANCH && !*script_past_marks(word) &&
           (!splitter->flag.name || splitter->flag.value[0] ||
            import_matches(unknown->text, "*ARGS *OPTS *OPTIONS *FLAGS"));
}

static void add_word(Splitter *splitter, Word word) {
    Launch *launch = splitter->launch;
    const char *text = word.text;
    const Unknown *unknown = script_unknown(splitter->script, text);
    bool is_program = splitter->settings == &launch->program;
    bool awaits_value = splitter->flag.name && !splitter->flag.value[0];
    size_t name = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (is_flag(text) || (is_program && !awaits_value && name && text[name] == '=')) {
        start_flag(splitter, word);
    } else if (stands_for_flags(splitter, unknown, text)) {
        end_flag(splitter);
        if (is_program) {
            ARRAY_PUSH(splitter->arena, &launch->variables, unknown);
        } else {
            add_named(splitter, &launch->launcher, "unknown_options", word);
        }
    } else if (strncmp(text, "\xE2\x80", 2) == 0 || (text[0] == '-' && isalpha((unsigned char)text[1]))) {
        end_flag(splitter);
        if (is_program) {
            strings_add(splitter->arena, &launch->strays, "%.60s",
                        script_shown(splitter->arena, splitter->script, text));
        }
    } else if (!is_program && import_matches(base_name(text), launchers)) {
        add_named(splitter, &launch->launcher, "launcher", (Word){base_name(text), word.line});
    } else if (splitter->flag.name) {
        add_value(splitter, text[0] ? text : "\"\"");
        if (import_matches(splitter->flag.name, "nproc* nnodes")) {
            end_flag(splitter); /* torchtune's recipe follows them */
        }
    } else if (is_program && import_matches(text, "*.yaml *.yml *.json")) {
        add_named(splitter, &launch->program, "config", word);
    } else if (is_program && text[0] && !settings_find(&launch->program, "task")) {
        add_named(splitter, &launch->program, "task", word);
    }
}

/* The place of the program among the words, or -1. */
static int find_program(Words words) {
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i].text, *before = i ? words.items[i - 1].text : "";
        bool is_module = import_matches(before, "-m --module") && !import_matches(word, launchers);
        bool is_front_end = import_matches(base_name(word), front_ends) && !is_flag(before);
        if (is_module || is_front_end ||
            (import_matches(word, "*.py") && !strchr(word, '=') &&
             !import_matches(before, "*plugin* *path"))) {
            return i;
        }
    }
    return -1;
}

static void read_environment(Splitter *splitter, Strings environment, int line) {
    for (int i = 0; i < environment.count; i++) {
        const char *entry = environment.items[i];
        const char *name = arena_format(splitter->arena, "%.*s", (int)strcspn(entry, "="), entry);
        if (import_matches(name, counting_variables) && entry[strlen(name) + 1]) {
            add_named(splitter, &splitter->launch->launcher, arena_format(splitter->arena, "$%s", name),
                      (Word){entry + strlen(name) + 1, line});
        } else if (import_matches(name, "NCCL_* NVTE_* CUDA_* PYTORCH_* TORCH_*") &&
                   !import_matches(entry, usual_environment)) {
            strings_add(splitter->arena, &splitter->launch->environment, "%s", name);
        }
    }
}

/* srun's options end at the launcher or the program. */
static void read_allocation(const Script *script, Words words, int program, Allocation *allocation) {
    slurm_read(script->directives, allocation);
    int end = 0;
    while (end < words.count && end != program &&
           !import_matches(base_name(words.items[end].text), launchers)) {
        end++;
    }
    if (words.count && import_matches(base_name(words.items[0].text), "srun")) {
        slurm_read((Words){words.items, end, end}, allocation);
    }
    *allocation = slurm_completed(*allocation);
}

static Launch split(Arena *arena, const char *file, const Script *script, ScriptCommand command) {
    Words words = command.words;
    Launch launch = {.doubtful_line = command.doubtful_line, .line = words.items[0].line};
    int program = find_program(words);
    /* A launcher whose program is a variable, or flags that were pasted alone, leave only the first flag. */
    Splitter splitter = {arena, file, script, &launch, program < 0 ? &launch.program : &launch.launcher, {0}};
    read_environment(&splitter, command.environment, launch.line);
    read_allocation(script, words, program, &launch.allocation);
    for (int i = 0; i < words.count; i++) {
        const char *name = base_name(words.items[i].text);
        launch.is_launched |=
            i <= program && (import_matches(name, launchers) || import_matches(name, front_ends) ||
                             import_matches(name, "srun"));
        if (i == program) {
            add_named(&splitter, &launch.program, "program", (Word){name, words.items[i].line});
            splitter.settings = &launch.program;
        } else if (program < 0 && !i && import_matches(name, launchers)) {
            add_named(&splitter, &launch.launcher, "launcher", (Word){name, launch.line});
        } else {
            add_word(&splitter, words.items[i]);
        }
    }
    end_flag(&splitter);
    return launch;
}

bool launches_of(Arena *arena, const char *file, const Script *script, Launches *launches, Error *error) {
    int words = script->held_flags.count;
    for (int i = 0; i < script->commands.count; i++) {
        ScriptCommand command = script->commands.items[i];
        int rejoined_line = 0;
        /* Flags on a line of their own have lost the backslash before them. */
        while (i + 1 < script->commands.count && is_flag(script->commands.items[i + 1].words.items[0].text)) {
            Words more = script->commands.items[++i].words;
            rejoined_line = rejoined_line ? rejoined_line : more.items[0].line;
            for (int j = 0; j < more.count; j++) {
                ARRAY_PUSH(arena, &command.words, more.items[j]);
            }
        }
        words += command.words.count;
        if (words > SHELL_LIMIT_WORDS) {
            return tree_error(error, (&(Node){.file = file, .line = command.words.items[0].line}), NULL,
                              "more than %d words; paste only the command that starts training",
                              SHELL_LIMIT_WORDS);
        }
        ARRAY_PUSH(arena, launches, split(arena, file, script, command));
        launches->items[launches->count - 1].rejoined_line = rejoined_line;
    }
    if (script->held_flags.count && words <= SHELL_LIMIT_WORDS) {
        ARRAY_PUSH(arena, launches, split(arena, file, script, (ScriptCommand){.words = script->held_flags}));
    }
    return true;
}

void launch_report(Arena *arena, const Script *script, const Launch *launch, Import *import) {
    for (int i = 0; i < launch->variables.count; i++) {
        const Unknown *unknown = launch->variables.items[i];
        if (unknown->kind == UNKNOWN_VARIABLE) {
            reading_ask_variable(arena, import, unknown->text, script_explain(arena, unknown));
        } else {
            strings_add(arena, &import->unmodelled, "%s", script_explain(arena, unknown));
        }
    }
    for (int i = 0; i < launch->strays.count; i++) {
        strings_add(arena, &import->unmodelled, "%s (not read: a flag starts with two plain dashes)",
                    launch->strays.items[i]);
    }
    for (int i = 0; i < launch->environment.count; i++) {
        strings_add(arena, &import->unmodelled, "%s (environment)", launch->environment.items[i]);
    }
    for (int i = 0; i < script->unseen.count; i++) {
        const char *path = script_shown(arena, script, script->unseen.items[i].text);
        if (!import_matches(path, "*activate *rc *profile* *conda*")) {
            strings_add(arena, &import->unmodelled, "%.100s (sourced on line %d, and not found)", path,
                        script->unseen.items[i].line);
        }
    }
    for (int i = 0; i < script->sourced.count; i++) {
        strings_add(arena, &import->files, "%s", script->sourced.items[i]);
    }
    if (launch->rejoined_line) {
        strings_add(arena, &import->remarks,
                    "The flags from line %d on are read, but a shell would end the command before them.",
                    launch->rejoined_line);
    }
    if (launch->repeated.count) {
        strings_add(arena, &import->remarks, "Given more than once, and the last value stands: %s.",
                    text_joined(arena, launch->repeated));
    }
    if (script->defaulted.count) {
        strings_add(arena, &import->remarks, "Taken as not set from outside, which --var changes: %s.",
                    text_joined(arena, script->defaulted));
    }
}
