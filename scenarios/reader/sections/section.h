/* The top-level sections of a scenario. A new one is a spec in Scenario, a file here and a row in table.c. */
#ifndef SCENARIOS_READER_SECTIONS_SECTION_H
#define SCENARIOS_READER_SECTIONS_SECTION_H

#include "scenarios/reader/sections/types.h"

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

extern const Section software_section, inference_section, rl_section, training_section, input_section,
    parallel_section, simulation_section, faults_section, reliability_section, economics_section,
    measured_section;

/* All but `name`, `include`, `cluster`, `clusters` and `model`. */
extern const Section *const scenario_sections[];
extern const int scenario_section_count;

/* Why this kind of job takes no such key or section; NULL when it does. */
const char *kind_refusal(const JobKind *kind, const char *key);
/* A section as it was written out, without what the kind would refuse to read back; NULL for nothing. */
const Node *kind_accepted(Arena *arena, const JobKind *kind, const char *section, const Node *written);

#endif
