/* A command of the program. The file commands/NAME.c defines `const Command NAME_command`, and the build
 * finds it by that name; code that commands share lives outside that folder. */
#ifndef CLI_ARGUMENTS_COMMAND_H
#define CLI_ARGUMENTS_COMMAND_H

#include "scenarios/reader/scenario.h"

/* The common flags, as bits of Command.accepts. Every command takes --help. */
enum {
    ACCEPTS_SCENARIO = 1 << 0, /* SCENARIO or -, --model, --cluster, --set */
    ACCEPTS_CLUSTERS = 1 << 1, /* with ACCEPTS_SCENARIO: clusters as operands, and --cluster repeated */
    ACCEPTS_JSON = 1 << 2,
    ACCEPTS_CSV = 1 << 3,
    ACCEPTS_OUTPUT = 1 << 4, /* -o FILE.h5 */
    ACCEPTS_TRACE = 1 << 5,
    ACCEPTS_REPORT = 1 << 6,
    ACCEPTS_THREADS = 1 << 7,
    ACCEPTS_OPERANDS = 1 << 8,  /* any number of operands, which the command checks itself */
    ACCEPTS_TIMELINES = 1 << 9, /* with ACCEPTS_OUTPUT, for a study: --timelines */
    ACCEPTS_DETAILS = 1 << 10,
};

typedef struct {
    const char *name;  /* with its dashes: --gpus. It replaces a common flag of the same name */
    const char *value; /* what help calls its value, such as LIST; NULL when it takes none */
    const char *help;
    bool repeats;
    const char *letter; /* a short form such as -o, or NULL */
} Flag;

typedef struct Arguments Arguments;

typedef struct {
    const char *summary;         /* one line, for the list of commands */
    const char *usage;           /* what follows the name; a line for each form */
    const char *description;     /* a paragraph for --help, or NULL */
    const char *const *examples; /* whole command lines, ending in NULL */
    unsigned accepts;
    const Flag *flags; /* its own, ending in {0}; or NULL */
    int order;         /* in the list of commands: run is 10, list 200 */
    /* Prints to standard output, whose errors main checks afterwards. */
    bool (*run)(Arena *arena, const Arguments *arguments, Error *error);
} Command;

typedef struct {
    const char *name;
    const Command *command;
} NamedCommand;

extern const NamedCommand commands[];
extern const int command_count;

typedef struct {
    const char *name;
    const char *value; /* "" for a flag that takes none */
} GivenFlag;

struct Arguments {
    const char *name; /* of the command */
    const Command *command;
    Strings operands;
    ARRAY(GivenFlag) flags; /* in the order given */
    bool help, json, csv, details;
    const char *output, *trace, *report; /* NULL when not asked for */
    int threads;                         /* every core, unless --threads says otherwise */
};

typedef ARRAY(Flag) Flags;

/* Every flag that a command takes: its own, then the common ones. */
Flags command_flags(Arena *arena, const Command *command);
/* `words` follow the command's name. */
bool arguments_parse(Arena *arena, const NamedCommand *command, const char *const *words, int count,
                     Arguments *arguments, Error *error);

/* The value of a flag, or NULL when it was not given. */
const char *arguments_value(const Arguments *arguments, const char *flag);
/* Each value of a flag that repeats. */
Strings arguments_values(Arena *arena, const Arguments *arguments, const char *flag);
/* Reads a flag's whole number within inclusive bounds; `value` stays as it is when the flag is absent. */
bool arguments_int(Arena *arena, const Arguments *arguments, const char *flag, int minimum, int maximum,
                   int *value, Error *error);

/* The value of --model or --cluster: a mapping is YAML; anything else is a name or a path, taken as typed. */
bool arguments_read_name(Arena *arena, const char *flag, const char *text, const Node **node, Error *error);
/* Splits the KEY=VALUE of --set. */
bool arguments_read_setting(Arena *arena, const char *setting, const char **key, const Node **value,
                            Error *error);
/* The scenario document that the operands, --model, --cluster and --set describe, ready for scenario_read.
 * It also calls arguments_check_outputs with the files that the scenario reads. */
bool arguments_document(Arena *arena, const Arguments *arguments, const Node **document, Error *error);
/* That document and its scenario, for a command that takes one cluster. */
bool arguments_scenario(Arena *arena, const Arguments *arguments, const Node **document, Scenario **scenario,
                        Error *error);
/* Fails, before any long work, when -o, --trace or --report cannot be written or is one of `inputs`. */
bool arguments_check_outputs(const Arguments *arguments, const Strings *inputs, Error *error);

#endif
