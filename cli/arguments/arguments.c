#include <ctype.h>
#include <string.h>

#include "cli/arguments/output_flags.h"
#include "sim/base/names.h"
#include "sim/base/workers.h"
#include "sim/document/keys.h"

#define LIMIT_THREADS 1024

static const struct {
    unsigned bits; /* any of them; 0 for every command */
    Flag flag;
} common_flags[] = {
    {ACCEPTS_SCENARIO,
     {.name = "--model", .value = "MODEL", .help = "A name from 'rigsim list models', or a config.json"}},
    {ACCEPTS_SCENARIO,
     {.name = "--cluster", .value = "CLUSTER", .help = "GPUs (8xa100), a system (dgx-h100) or a mapping"}},
    {ACCEPTS_SCENARIO,
     {.name = "--set",
      .value = "KEY=VALUE",
      .help = "Override a scenario key, such as cluster.network.speed=400Gb/s",
      .repeats = true}},
    {ACCEPTS_DETAILS, {.name = "--details", .help = "Show all the evidence and every assumption"}},
    {ACCEPTS_JSON, {.name = "--json", .help = "Print one JSON document and nothing else"}},
    {ACCEPTS_CSV, {.name = "--csv", .help = "Print the table as CSV and nothing else"}},
    {ACCEPTS_OUTPUT,
     {.name = "--output", .letter = "-o", .value = "FILE.h5", .help = "Write results as HDF5"}},
    {ACCEPTS_TRACE,
     {.name = "--trace", .value = "FILE.json", .help = "Write a timeline that Perfetto opens"}},
    {ACCEPTS_REPORT, {.name = "--report", .value = "FILE.html", .help = "Write the answer as a web page"}},
    {ACCEPTS_TIMELINES, {.name = "--timelines", .help = "Put each row's timeline in the HDF5 file too"}},
    {ACCEPTS_TRACE | ACCEPTS_TIMELINES,
     {.name = "--timeline-ranks", .value = "LIST", .help = "Record only these ranks: 0,8..15 or all"}},
    {ACCEPTS_TRACE | ACCEPTS_TIMELINES,
     {.name = "--timeline-steps", .value = "LIST", .help = "Record only these steps, counted from 0"}},
    {ACCEPTS_THREADS, {.name = "--threads", .value = "N", .help = "Use N threads instead of every core"}},
    {0, {.name = "--help", .letter = "-h", .help = "Show this help"}},
};

static const Flag *find_flag(const Flags *flags, const char *name) {
    for (int i = 0; i < flags->count; i++) {
        const Flag *flag = &flags->items[i];
        if (strcmp(flag->name, name) == 0 || (flag->letter && strcmp(flag->letter, name) == 0)) {
            return flag;
        }
    }
    return NULL;
}

Flags command_flags(Arena *arena, const Command *command) {
    Flags flags = {0};
    for (const Flag *own = command->flags; own && own->name; own++) {
        ARRAY_PUSH(arena, &flags, *own);
    }
    for (int i = 0; i < COUNT_OF(common_flags); i++) {
        Flag flag = common_flags[i].flag;
        flag.repeats |= (command->accepts & ACCEPTS_CLUSTERS) && strcmp(flag.name, "--cluster") == 0;
        if ((!common_flags[i].bits || (command->accepts & common_flags[i].bits)) &&
            !find_flag(&flags, flag.name)) {
            ARRAY_PUSH(arena, &flags, flag);
        }
    }
    return flags;
}

static bool refuse_flag(Arena *arena, const Arguments *arguments, const Flags *flags, const char *name,
                        Error *error) {
    Strings takers = {0};
    for (int i = 0; i < command_count; i++) {
        Flags theirs = command_flags(arena, commands[i].command);
        if (find_flag(&theirs, name)) {
            ARRAY_PUSH(arena, &takers, commands[i].name);
        }
    }
    if (takers.count) {
        return error_input(error, "'%s' does not take %s, which goes with %s; see 'rigsim %s --help'",
                           arguments->name, name, names_join(arena, takers.items, takers.count),
                           arguments->name);
    }
    Strings names = {0};
    for (int i = 0; i < flags->count; i++) {
        ARRAY_PUSH(arena, &names, flags->items[i].name);
    }
    bool sets_keys =
        (arguments->command->accepts & ACCEPTS_SCENARIO) && names_nearest(name, names.items, names.count) < 0;
    return error_unknown(error, "unknown flag '%.60s'; %s%s", name,
                         names_suggest(arena, name, names.items, names.count),
                         sets_keys ? " (a scenario key is set with --set KEY=VALUE)" : "");
}

static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] != '\0' && !isdigit((unsigned char)word[1]);
}

/* Reads the flag at `words[*at]`, written as --flag, --flag VALUE or --flag=VALUE. */
static bool read_flag(Arena *arena, const Flags *flags, const char *const *words, int count, int *at,
                      Arguments *arguments, Error *error) {
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    const char *name = arena_format(arena, "%.*s", (int)length, word);
    const char *value = word[length] ? word + length + 1 : NULL;
    const Flag *flag = find_flag(flags, name);
    if (!flag) {
        return refuse_flag(arena, arguments, flags, name, error);
    }
    if (!flag->value && value) {
        return error_input(error, "%s takes no value", name);
    }
    if (flag->value && !value && *at + 1 < count && !is_flag(words[*at + 1])) {
        value = words[++*at];
    }
    if (flag->value && (!value || !*value)) {
        return error_input(error, "%s needs a value: %s %s", name, name, flag->value);
    }
    if (flag->value && !flag->repeats && arguments_value(arguments, flag->name)) {
        return error_input(error, "%s is given twice, and 'rigsim %s' takes one", name, arguments->name);
    }
    ARRAY_PUSH(arena, &arguments->flags, (GivenFlag){flag->name, value ? value : ""});
    return true;
}

static bool settle_common(Arena *arena, Arguments *arguments, Error *error) {
    arguments->json = arguments_value(arguments, "--json") != NULL;
    arguments->csv = arguments_value(arguments, "--csv") != NULL;
    arguments->details = arguments_value(arguments, "--details") != NULL;
    arguments->output = arguments_value(arguments, "--output");
    arguments->trace = arguments_value(arguments, "--trace");
    arguments->report = arguments_value(arguments, "--report");
    if (arguments->json && arguments->csv) {
        return error_input(error, "--json and --csv both fill standard output; choose one");
    }
    if (!(arguments->command->accepts & (ACCEPTS_OPERANDS | ACCEPTS_SCENARIO)) &&
        arguments->operands.count > 0) {
        return error_input(error,
                           "unexpected argument '%.200s'; quote a value that has spaces, or see "
                           "'rigsim %s --help'",
                           arguments->operands.items[0], arguments->name);
    }
    int cores = workers_core_count();
    arguments->threads = cores > LIMIT_THREADS ? LIMIT_THREADS : cores;
    return arguments_int(arena, arguments, "--threads", 1, LIMIT_THREADS, &arguments->threads, error) &&
           outputs_check_flags(arguments, error);
}

bool arguments_parse(Arena *arena, const NamedCommand *command, const char *const *words, int count,
                     Arguments *arguments, Error *error) {
    *arguments = (Arguments){.name = command->name, .command = command->command};
    Flags flags = command_flags(arena, command->command);
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (flags_ended || !is_flag(words[at])) {
            ARRAY_PUSH(arena, &arguments->operands, words[at]);
        } else if (strcmp(words[at], "--") == 0) {
            flags_ended = true;
        } else if (!read_flag(arena, &flags, words, count, &at, arguments, error)) {
            return false;
        } else if (arguments_value(arguments, "--help")) {
            arguments->help = true;
            return true;
        }
    }
    return settle_common(arena, arguments, error);
}

const char *arguments_value(const Arguments *arguments, const char *flag) {
    for (int i = 0; i < arguments->flags.count; i++) {
        if (strcmp(arguments->flags.items[i].name, flag) == 0) {
            return arguments->flags.items[i].value;
        }
    }
    return NULL;
}

Strings arguments_values(Arena *arena, const Arguments *arguments, const char *flag) {
    Strings values = {0};
    for (int i = 0; i < arguments->flags.count; i++) {
        if (strcmp(arguments->flags.items[i].name, flag) == 0) {
            ARRAY_PUSH(arena, &values, arguments->flags.items[i].value);
        }
    }
    return values;
}

bool arguments_int(Arena *arena, const Arguments *arguments, const char *flag, int minimum, int maximum,
                   int *value, Error *error) {
    const char *text = arguments_value(arguments, flag);
    Key key = {.name = flag, .type = KEY_INT, .minimum = minimum, .maximum = maximum};
    return !text || keys_read_value(arena, &key, tree_scalar(arena, text, false), flag, value, error);
}
