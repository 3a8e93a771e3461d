/* The whole scenario document, described from the key tables. */
#ifndef SCENARIOS_READER_SCHEMA_H
#define SCENARIOS_READER_SCHEMA_H

#include "sim/document/schema.h"

/* A new reference. No key is required, so that overlays validate too. */
json_t *scenario_schema(void);
/* Every dotted key. Those of `clusters` entries appear once, under `cluster`. */
KeyList scenario_keys(Arena *arena);

#endif
