/* Settings in each framework's own form. Private to this folder. */
#ifndef SCENARIOS_EXPORT_TEXTS_H
#define SCENARIOS_EXPORT_TEXTS_H

#include "scenarios/reader/scenario.h"

/* `settings` are what rows_write gives. Each script passes its own arguments on, for the data and the like.
 */
const char *text_for_megatron(Arena *arena, const Scenario *scenario, const Node *settings);
const char *text_for_torchtitan(Arena *arena, const Scenario *scenario, const Node *settings);
const char *text_for_deepspeed(Arena *arena, const Node *settings);
/* `program` is a module of TRL, or NULL for the user's own script. `config` is DeepSpeed's, or NULL. */
const char *text_for_trainer(Arena *arena, const Scenario *scenario, const Node *settings,
                             const char *program, const char *config);

#endif
