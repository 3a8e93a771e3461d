/* A framework's table, read from rigsim's keys to its settings. Private to this folder. */
#ifndef SCENARIOS_EXPORT_ROWS_H
#define SCENARIOS_EXPORT_ROWS_H

#include "sim/document/tree.h"

/* `*settings` is a map whose keys are the settings' whole dotted names. It fails on a row's `cannot`. */
bool rows_write(Arena *arena, const Node *table, const Node *plan, const Node **settings, Error *error);

#endif
