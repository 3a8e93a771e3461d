/* Typed access to a Megatron-LM command line, shared by the readers of its model and of its job. */
#ifndef SCENARIOS_IMPORT_MEGATRON_FLAGS_H
#define SCENARIOS_IMPORT_MEGATRON_FLAGS_H

#include "scenarios/import/command_line.h"
#include "scenarios/import/formats.h"

#define FLAG_OPEN (-1) /* a count that a shell variable hides */

/* The first fault stays in `error`. Reading a flag takes it off the list of those left unmodelled. */
typedef struct {
    Arena *arena;
    const char *file;
    CommandLine command;
    Import *import;
    Error *error;
    bool failed;
} Megatron;

/* `names` holds a flag's spellings, set apart by spaces. `key` is asked for when the value is a variable. */
Flag *megatron_find(Megatron *megatron, const char *names);
bool megatron_switch(Megatron *megatron, const char *names);
/* NULL when the flag is absent or its value is a variable. */
const char *megatron_text(Megatron *megatron, const char *names, const char *key);
/* `otherwise` when the flag is absent, and FLAG_OPEN when its value is a variable. */
int megatron_count(Megatron *megatron, const char *names, const char *key, int otherwise);
/* The same, and sets `key` to a result above 0. */
int megatron_copy(Megatron *megatron, const char *names, const char *key, int otherwise);
/* Sets `key` by a list of THEIRS=OURS pairs. Other values stay on the list of unmodelled flags. An empty
 * OURS sets nothing, and `key` is NULL when all are empty. */
void megatron_choose(Megatron *megatron, const char *names, const char *key, const char *pairs);
void megatron_put(Megatron *megatron, const char *key, const char *value);
void megatron_refuse(Megatron *megatron, const Flag *flag, const char *reason);

void megatron_read_model(Megatron *megatron, int tensor);

#endif
