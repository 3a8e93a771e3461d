/* Tells which framework an input belongs to, and takes it through that framework's table. */
#ifndef SCENARIOS_IMPORT_FRAMEWORKS_INPUTS_H
#define SCENARIOS_IMPORT_FRAMEWORKS_INPUTS_H

#include "scenarios/import/frameworks/launch.h"

/* The inputs that have been started. It starts with its first four fields. */
typedef struct {
    Arena *arena;
    Import *import;
    Strings variables; /* NAME=VALUE, for scripts */
    Error *error;
    ARRAY(Reading *) readings;
    ARRAY(ScriptFile) written;
    ARRAY(const Node *) tables; /* those that have been loaded, under their names */
} Inputs;

/* `table` is NULL to go by the settings. `recognised` is false, and nothing is read, when they are no
 * framework's. */
bool inputs_read_tree(Inputs *inputs, const char *table, const Node *root, bool *recognised);
bool inputs_read_settings(Inputs *inputs, const char *table, const char *file, Settings settings,
                          bool *recognised);
bool inputs_read_script(Inputs *inputs, const char *table, const char *file, const char *text,
                        bool *recognised);
bool inputs_close(Inputs *inputs);

#endif
