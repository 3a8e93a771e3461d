/* Turns a scenario document into checked jobs, one for each cluster. */
#ifndef SCENARIOS_READER_SCENARIO_H
#define SCENARIOS_READER_SCENARIO_H

#include "scenarios/reader/sections/types.h"

#define SCENARIO_LIMIT_CLUSTERS 256
#define SCENARIO_LIMIT_FILES 64 /* overlays, counted each time they are included */
#define SCENARIO_LIMIT_KEYS 256 /* in one mapping */

/* Loads a file ("-" for standard input) with its `include` overlays merged in. */
bool scenario_load(Arena *arena, const char *path, const Node **document, Error *error);
/* `document` with the dotted `key` set to `value`, as --set does. Names above the key are expanded first. */
bool scenario_set(Arena *arena, const Node **document, const char *key, const Node *value, Error *error);
bool scenario_read(Arena *arena, const Node *document, Scenarios *scenarios, Error *error);
/* For commands that need no model: only the cluster, software and simulation sections are filled. */
bool scenario_read_hardware(Arena *arena, const Node *document, Scenarios *scenarios, Error *error);
/* The resolved scenario. Read back, it gives the same job. */
const Node *scenario_write(Arena *arena, const Scenario *scenario);
/* The paths of the files that reading `document` opens: its own, its overlays and a model's config. */
Strings scenario_inputs(Arena *arena, const Node *document);
/* Fails, by name, on a document that asks for something outside what rigsim models. */
bool refuse_unmodelled(Arena *arena, const Node *document, Error *error);

#endif
