/* Other programs' settings as a scenario: a fine-tuning recipe, a launch script, a DeepSpeed config,
 * Megatron-LM's log, or the output of nvidia-smi topo -m. */
#ifndef SCENARIOS_IMPORT_IMPORT_H
#define SCENARIOS_IMPORT_IMPORT_H

#include "scenarios/import/draft/draft.h"

/* What --from takes; ends in NULL. */
extern const char *const import_kind_names[];

typedef struct {
    const char *kind; /* one of import_kind_names, or NULL to go by the text */
    const char *file;
    const char *text; /* as foreign_load gives it */
    const Node *tree; /* in place of the text, when that has been parsed already */
} ImportInput;

typedef ARRAY(ImportInput) ImportInputs;

/* Later inputs win. `variables` holds NAME=VALUE for scripts. An input that is no other program's is an
 * error, unless `recognised` is there to receive that. */
bool import_read(Arena *arena, ImportInputs inputs, Strings variables, Import *import, bool *recognised,
                 Error *error);
/* Sets a key as --set does. A whole `cluster` keeps what a topology matrix said about the node. */
bool import_override(Arena *arena, Import *import, const char *key, const Node *value, Error *error);
/* Derives what the answers allow, and writes what stays open or unmodelled into the scenario. */
bool import_finish(Arena *arena, Import *import, Error *error);
/* Once nothing that stops a run is open, it fails on whatever the scenario reader would refuse. */
bool import_check(Arena *arena, const Import *import, Error *error);

/* What is open, unmodelled or assumed, in lines of at most 100 columns. */
const char *import_report(Arena *arena, const Import *import);
/* The scenario's `imported` section, or NULL when there is nothing to say. */
const Node *import_caveats(Arena *arena, const Import *import);
/* The scenario, with the rest of the report as comments. */
const char *import_yaml(Arena *arena, const Import *import);

#endif
