/* One input's settings on their way through its framework's table. */
#ifndef SCENARIOS_IMPORT_SETTINGS_READING_H
#define SCENARIOS_IMPORT_SETTINGS_READING_H

#include "scenarios/import/settings/table.h"

#define COUNT_OPEN (-1) /* a count that a script does not settle */

typedef struct Reading Reading;

/* What a row calls where data would not do. A list of them ends in {0}. */
typedef struct {
    const char *name;
    void (*run)(Reading *reading, const Node *row);
} Hook;

/* The first fault stays in `error`. */
struct Reading {
    Arena *arena;
    const char *file;
    const Node *table;
    Settings settings;
    const Hook *hooks;
    void *context; /* of the hooks */
    Import *import;
    Strings open_keys; /* no input may set them: a script leaves them open */
    Error *error;
    bool failed;
};

/* Applies the table's aliases and defaults, and then its rows. */
bool reading_start(Reading *reading);
/* Once all inputs have been started: applies the closing rows, and accounts for the other settings. */
bool reading_close(Reading *reading);

/* For hooks. Each takes the setting off the list of those left. Where a script leaves it open, `key` is asked
 * for. */
/* NULL when it is absent or open. */
const Setting *reading_take(Reading *reading, const char *names, const char *key);
/* `otherwise` when it is absent. */
int reading_count(Reading *reading, const char *names, const char *key, int otherwise);
void reading_refuse(Reading *reading, const Setting *setting, const char *reason);
/* Stops a run until the script's `variable`, which may hold flags, is given. */
void reading_ask_variable(Arena *arena, Import *import, const char *variable, const char *why);

#endif
