/* The commands that a shell script would start. Nothing is run: variables, arithmetic, branches and loops are
 * followed as far as the text settles them, for a start without arguments in an empty environment.
 *
 * What the text does not settle stays in a word as a mark, which `script_unknown` explains. A branch that may
 * or may not be taken is followed both ways, and the words on which the two disagree get its mark. */
#ifndef SCENARIOS_IMPORT_SHELL_SCRIPT_H
#define SCENARIOS_IMPORT_SHELL_SCRIPT_H

#include "scenarios/import/shell/lexer.h"

typedef enum {
    UNKNOWN_VARIABLE, /* the script never sets it */
    UNKNOWN_VALUE,    /* such as a program's output */
    UNKNOWN_BRANCH,
} UnknownKind;

typedef struct {
    UnknownKind kind;
    const char *text; /* as it was written */
    int line;
} Unknown;

typedef struct {
    Words words;
    Strings environment; /* NAME=VALUE, of which the last stands */
    int doubtful_line;   /* of the branch that decides whether it starts, or 0 */
} ScriptCommand;

typedef struct {
    const char *path, *text;
} ScriptFile;

typedef struct {
    ARRAY(ScriptCommand) commands;
    ARRAY(Unknown) unknowns;
    ARRAY(ScriptFile) written; /* by `cat <<END > path` */
    Words directives;          /* the words of its #SBATCH lines */
    Words held_flags;          /* the words of variables that hold flags, at its end */
    Words unseen;              /* files that it sources and that were not found */
    Strings defaulted;         /* variables whose default was taken */
    Strings sourced;
} Script;

/* `given` holds NAME=VALUE for what the script leaves to its environment; 1=VALUE is its first argument. */
bool script_follow(Arena *arena, const char *file, const char *text, Strings given, Script *script,
                   Error *error);

/* The first thing in `word` that is not known, or NULL. */
const Unknown *script_unknown(const Script *script, const char *word);
/* Past the marks that `word` starts with. */
const char *script_past_marks(const char *word);
/* "$SEQ on line 7, which the script does not set" */
const char *script_explain(Arena *arena, const Unknown *unknown);
/* `word` with what was written in place of each mark. */
const char *script_shown(Arena *arena, const Script *script, const char *word);

#endif
