/* The flags of a pasted command line or launch script. Nothing is run and no variable is expanded. */
#ifndef SCENARIOS_IMPORT_COMMAND_LINE_H
#define SCENARIOS_IMPORT_COMMAND_LINE_H

#include "sim/base/arena.h"

typedef struct {
    const char *name;  /* without the dashes in front, and with '-' for '_' */
    const char *value; /* the words after it, joined by spaces; "" for a switch */
    int line;
    bool taken;
} Flag;

typedef struct {
    ARRAY(Flag) flags;   /* each name once: as with argparse, the last value stands */
    Strings repeated;    /* names that came with different values */
    Strings variables;   /* shell variables that stand where flags could */
    Strings strays;      /* words that start with a dash and are no flag, such as a typographic dash */
    Strings environment; /* names that are assigned */
    const char *script;  /* the last word that ends in .py, or NULL */
} CommandLine;

bool command_line_parse(Arena *arena, const char *file, const char *text, CommandLine *command, Error *error);
/* Whether the shell would replace part of `word`. */
bool command_line_is_variable(const char *word);

#endif
