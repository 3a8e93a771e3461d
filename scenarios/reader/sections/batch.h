/* The default global batch, which must suit every cluster of a scenario. */
#ifndef SCENARIOS_READER_SECTIONS_BATCH_H
#define SCENARIOS_READER_SECTIONS_BATCH_H

#include "scenarios/reader/sections/types.h"

/* Gives one global batch to all the scenarios that state none. */
bool resolve_global_batch(Arena *arena, Scenarios *scenarios, Error *error);
/* Its three steps, for scenarios that are read one at a time. The first gives what the default batch must be
 * a multiple of, or 0 when the scenario states its own; the last may replace an earlier default. */
int64_t scenario_batch_multiple(const Scenario *scenario);
bool batch_suiting_all(const int64_t *multiples, int count, const Origin *training, int *batch, Error *error);
void scenario_default_batch(Arena *arena, Scenario *scenario, int batch);

#endif
