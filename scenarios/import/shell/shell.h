/* The state of a script that is being followed. Private to this folder. */
#ifndef SCENARIOS_IMPORT_SHELL_SHELL_H
#define SCENARIOS_IMPORT_SHELL_SHELL_H

#include "scenarios/import/shell/script.h"
#include "scenarios/import/shell/syntax.h"
#include "sim/base/text.h"

/* A mark is the index of an Unknown between these two. */
#define MARK_START "\x01"
#define MARK_END "\x02"
#define BLANKS " \t\n"

typedef enum {
    TRUTH_NO,
    TRUTH_OPEN,
    TRUTH_YES
} Truth;

typedef enum {
    LEAVING_NOTHING,
    LEAVING_ROUND,
    LEAVING_LOOP,
    LEAVING_FUNCTION,
    LEAVING_SCRIPT
} Leaving;

typedef struct {
    const char *name;
    Strings values; /* never changed in place; a plain variable has one */
    bool exported;
} Variable;

typedef ARRAY(Variable) Variables;

typedef struct {
    Arena *arena;
    const char *file;
    Script *script;
    Variables variables;
    Strings arguments; /* of the function that is running */
    Block functions;
    Words flag_places;   /* where each flag was put into a variable */
    Words launcher;      /* what precedes the `sh -c` that is running */
    TextBuilder *output; /* inside $(...) */
    const char *folder;  /* after `cd` */
    int line, doubtful_line, depth;
    size_t work; /* statements and bytes so far */
    Leaving leaving;
    Error *error;
    bool failed;
} Shell;

/* state.c */
/* Counts work, and fails once there has been too much or it nests too deeply. */
bool shell_spend(Shell *shell, size_t work);
const char *shell_mark(Shell *shell, UnknownKind kind, const char *text);
/* The first mark in `text`, or NULL. */
const char *shell_first_mark(Shell *shell, const char *text);
Variable *shell_find(Shell *shell, const char *name);
Variable *shell_set(Shell *shell, const char *name, Strings values);
Variable *shell_set_text(Shell *shell, const char *name, const char *value);
const char *shell_joined(Shell *shell, Strings parts);
Strings shell_split(Shell *shell, const char *text);
Variables shell_copy_variables(Shell *shell);
/* Marks what differs between the variables and `other`, which the branch on `line` may have left instead. */
void shell_merge(Shell *shell, Variables other, int line);

/* words.c */
/* Appends the words that `raw` expands to. */
void shell_expand(Shell *shell, const char *raw, Strings *words);
/* The same as one word, as in an assignment. */
const char *shell_expand_whole(Shell *shell, const char *raw);
const char *shell_expand_here(Shell *shell, const HereText *here);

/* arithmetic.c: a number or a mark. `expression` is already expanded. */
const char *shell_calculate(Shell *shell, const char *expression);

/* conditions.c */
Truth shell_test(Shell *shell, Strings words);
Truth shell_matches(const char *word, const char *pattern);

/* commands.c */
Truth shell_run_command(Shell *shell, const Statement *statement);

/* slurm.c: reads the #SBATCH lines, and sets the variables that Slurm would. */
void shell_read_directives(Shell *shell, const char *text);

/* script.c */
Truth shell_run_block(Shell *shell, Block block);
Truth shell_run_text(Shell *shell, const char *text);

#endif
