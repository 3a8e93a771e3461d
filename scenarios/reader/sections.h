/* The top-level sections of a scenario. A new one is a spec in Scenario and a row in sections.c. */
#ifndef SCENARIOS_READER_SECTIONS_H
#define SCENARIOS_READER_SECTIONS_H

#include "scenarios/reader/scenario.h"

typedef struct {
    const char *name;
    const char *help;
    const KeyTable *keys;
    size_t offset;  /* of its spec in a Scenario */
    bool per_entry; /* an entry of `clusters` may carry its own */
    bool hardware;  /* it is resolved without a model too */
    /* Each may be NULL. `read` and `write` stand in for keys_read and keys_write. `resolve` fills in defaults
     * and checks, in the table's order, once all sections are read. */
    bool (*read)(Arena *arena, const Node *node, Scenario *scenario, Error *error);
    bool (*resolve)(Arena *arena, Scenario *scenario, Error *error);
    const Node *(*write)(Arena *arena, const Scenario *scenario);
} Section;

/* All but `name`, `include`, `cluster`, `clusters` and `model`. */
extern const Section scenario_sections[];
extern const int scenario_section_count;

/* Gives one global batch to all the scenarios that state none. */
bool resolve_global_batch(Arena *arena, Scenarios *scenarios, Error *error);
/* Its three steps, for scenarios that are read one at a time. The first gives what the default batch must be
 * a multiple of, or 0 when the scenario states its own; the last may replace an earlier default. */
int64_t scenario_batch_multiple(const Scenario *scenario);
bool batch_suiting_all(const int64_t *multiples, int count, const Origin *training, int *batch, Error *error);
void scenario_default_batch(Arena *arena, Scenario *scenario, int batch);
/* Fails, by name, on a document that asks for something outside what rigsim models. */
bool refuse_unmodelled(Arena *arena, const Node *document, Error *error);

#endif
