/* The `rl` section's part in reading a scenario, and what it makes of the other sections. */
#ifndef SCENARIOS_READER_RL_SECTION_H
#define SCENARIOS_READER_RL_SECTION_H

#include "scenarios/reader/scenario.h"

bool rl_section_read(Arena *arena, const Node *node, Scenario *scenario, Error *error);
/* Also reads the model, whose ends depend on the environment. */
bool rl_section_resolve(Arena *arena, Scenario *scenario, Error *error);
const Node *rl_section_write(Arena *arena, const Scenario *scenario);

#endif
