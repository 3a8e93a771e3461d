#include "cli/outputs/sweep.h"

static bool make(Arena *arena, const Arguments *arguments, const Node *document, Sweep *sweep, Error *error) {
    Strings varied = arguments_values(arena, arguments, "--vary");
    Strings typed = arguments_values(arena, arguments, "--set");
    Settings settings = {0};
    for (int i = 0; i < typed.count; i++) {
        VariedKey setting;
        if (!arguments_read_setting(arena, typed.items[i], &setting.key, &setting.value, error)) {
            return false;
        }
        ARRAY_PUSH(arena, &settings, setting);
    }
    return sweep_of_keys(arena, document, &varied, settings, arguments->threads, sweep, error);
}

static bool sweep(Arena *arena, const Arguments *arguments, Error *error) {
    return run_sweep(arena, arguments, make, error);
}

static const Flag flags[] = {
    {.name = "--vary",
     .value = "KEY=A,B,C",
     .help = "Try each of these values; a range is A..B:+N or A..B:xN",
     .repeats = true},
    SWEEP_SHARD_FLAG,
    SWEEP_OUTPUT_FLAG,
    {0},
};

static const char *const examples[] = {
    "rigsim sweep --model llama-3.1-8b --cluster 16xa100 --vary cluster.network.speed=5Gb/s..160Gb/s:x2",
    "rigsim sweep --model gpt2 --cluster 2x3090 --vary cluster.interconnect=pcie,nvlink-pairs "
    "--vary parallel.zero=0,3 --csv",
    NULL,
};

const Command sweep_command = {
    .summary = "What changes if the interconnect, or any other key, does?",
    .usage = "SCENARIO --vary KEY=A,B,C [--vary ...]\nSCENARIO-WITH-A-SWEEP-SECTION",
    .description =
        "Runs every combination of the values, each on its best plan unless the scenario fixes one, and "
        "names the value past which a key no longer pays. Keys that move together share a --vary: "
        "KEY1,KEY2=[A1,A2],[B1,B2]. Ctrl-C keeps the finished rows.",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | SWEEP_ACCEPTS,
    .flags = flags,
    .order = 40,
    .run = sweep,
};
