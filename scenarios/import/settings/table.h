/* A framework's table: how its settings and rigsim's keys stand for each other. tables/README.md describes
 * the files. */
#ifndef SCENARIOS_IMPORT_SETTINGS_TABLE_H
#define SCENARIOS_IMPORT_SETTINGS_TABLE_H

#include "scenarios/import/settings/settings.h"

bool table_load(Arena *arena, const char *name, const Node **table, Error *error);
/* The text of a table's or a row's field, or "". */
const char *table_text(const Node *node, const char *field);
/* Whether each dotted key of `conditions`, which may be NULL, has one of its values in `document`. */
bool table_holds(const Node *conditions, const Node *document);
/* Whether the settings bear one of the table's marks. */
bool table_recognises(const Node *table, const Settings *settings);

#endif
