/* A stack's `requires`: which of the rules in spec/admits.c its plans must keep. */
#ifndef MODELS_SPEC_STACK_REQUIRES_H
#define MODELS_SPEC_STACK_REQUIRES_H

#include "sim/document/keys.h"

/* A real program that starts a training job, with rules of its own. */
typedef enum {
    LAUNCHER_MEGATRON,
    LAUNCHER_TORCHTITAN,
    LAUNCHER_DEEPSPEED,
    LAUNCHER_TRAINER,
    LAUNCHER_LOOP, /* an unchanged model under DDP, ZeroRedundancyOptimizer or fully_shard */
    LAUNCHER_COUNT
} Launcher;

typedef struct {
    Origin origin;
    bool only_1f1b;
    bool launchers[LAUNCHER_COUNT]; /* one of these must start the plan, if any is set */
} StackRequirements;

extern const KeyTable stack_requirement_keys;
extern const char *const launcher_labels[]; /* for people */

/* Leaves `launcher` as the only one. */
void requirements_name_launcher(StackRequirements *requirements, Launcher launcher);

#endif
