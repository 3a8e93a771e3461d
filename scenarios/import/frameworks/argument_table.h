/* The table of arguments that Megatron-LM prints as it starts. */
#ifndef SCENARIOS_IMPORT_FRAMEWORKS_ARGUMENT_TABLE_H
#define SCENARIOS_IMPORT_FRAMEWORKS_ARGUMENT_TABLE_H

#include "scenarios/import/settings/settings.h"

/* The lines such as "  hidden_size ....... 4096", whatever a launcher put in front of them. */
Settings argument_table_read(Arena *arena, const char *file, const char *text);

#endif
