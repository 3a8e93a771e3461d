#include "models/spec/stack/requires.h"

const char *const launcher_labels[] = {"Megatron Core", "torchtitan", "DeepSpeed", "the Hugging Face Trainer",
                                       "a plain PyTorch loop"};

#define LAUNCHER(name, launcher, text)                                                                       \
    { KEY(name, KEY_BOOL, StackRequirements, launchers[launcher]), .help = (text) }

static const Key rows[] = {
    {KEY("only_1f1b", KEY_BOOL, StackRequirements, only_1f1b),
     .help = "A pipeline follows the 1F1B schedule."},
    LAUNCHER("started_by_megatron", LAUNCHER_MEGATRON, "It is enough that Megatron Core starts a plan."),
    LAUNCHER("started_by_torchtitan", LAUNCHER_TORCHTITAN, "It is enough that torchtitan starts a plan."),
    LAUNCHER("started_by_deepspeed", LAUNCHER_DEEPSPEED, "It is enough that DeepSpeed starts a plan."),
    LAUNCHER("started_by_trainer", LAUNCHER_TRAINER,
             "It is enough that the Hugging Face Trainer starts a plan."),
    LAUNCHER("started_by_loop", LAUNCHER_LOOP, "It is enough that a plain PyTorch loop starts a plan."),
};
const KeyTable stack_requirement_keys = KEY_TABLE(StackRequirements, rows);

void requirements_name_launcher(StackRequirements *requirements, Launcher launcher) {
    for (Launcher other = 0; other < LAUNCHER_COUNT; other++) {
        requirements->launchers[other] = other == launcher;
    }
}
