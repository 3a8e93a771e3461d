/* A scenario's plan as a framework's flags or file. */
#ifndef SCENARIOS_EXPORT_EXPORT_H
#define SCENARIOS_EXPORT_EXPORT_H

#include "scenarios/reader/scenario.h"

typedef enum {
    EXPORT_MEGATRON,
    EXPORT_TORCHTITAN,
    EXPORT_DEEPSPEED,
    EXPORT_TRAINER
} ExportTarget;

/* By ExportTarget; ends in NULL. */
extern const char *const export_target_names[];

typedef struct {
    const char *text;
    bool takes_comments; /* as the shell does; JSON does not */
    Strings unsaid;      /* "key: value" for what the prediction assumed and the text cannot say */
} Export;

/* Reads `document` again under the target's stack if `scenario` has another, and holds its plan to the
 * target's rules. It fails on a job that the target cannot do under any plan. */
bool export_adopt(Arena *arena, ExportTarget target, const Node *document, Scenario **scenario, Error *error);
/* `scenario` has its plan complete. */
bool export_plan(Arena *arena, ExportTarget target, const Scenario *scenario, Export *export, Error *error);

#endif
