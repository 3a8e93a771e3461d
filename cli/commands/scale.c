#include "cli/outputs/sweep.h"

static bool make(Arena *arena, const Arguments *arguments, const Node *document, Sweep *sweep, Error *error) {
    const char *counts = arguments_value(arguments, "--gpus");
    if (!counts) {
        return error_input(error,
                           "scale needs the GPU counts to try, such as --gpus 1,2,4,8 or --gpus 8..512:x2");
    }
    return sweep_of_gpus(arena, document, counts, arguments_value(arguments, "--weak") != NULL,
                         arguments->threads, sweep, error);
}

static bool scale(Arena *arena, const Arguments *arguments, Error *error) {
    return run_sweep(arena, arguments, make, error);
}

static const Flag flags[] = {
    {.name = "--gpus", .value = "LIST", .help = "The GPU counts: 1,2,4,8, or a range such as 8..512:x2"},
    {.name = "--weak", .help = "Grow the global batch with the GPUs, instead of sharing one out"},
    SWEEP_SHARD_FLAG,
    SWEEP_OUTPUT_FLAG,
    {0},
};

static const char *const examples[] = {
    "rigsim scale --model llama-3.2-1b --cluster 8xa100 --gpus 1,2,4,8,16",
    "rigsim scale --model resnet-50 --cluster dgx-h100 --gpus 8..64:x2 --weak --csv",
    NULL,
};

const Command scale_command = {
    .summary = "How much faster is the job on more GPUs?",
    .usage = "SCENARIO --gpus 1,2,4,8 [--weak]",
    .description =
        "Fills the cluster's own kind of node with each count of GPUs, each on its best plan unless "
        "the scenario fixes one, and says where efficiency falls off and why.",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | SWEEP_ACCEPTS,
    .flags = flags,
    .order = 30,
    .run = scale,
};
