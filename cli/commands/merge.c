#include "analysis/sweep/merge.h"

#include "cli/sweep_output.h"

typedef struct {
    Arena *arena;
    Merge *merge;
    const char *path;
} Addition;

static bool add_file(Arena *scratch, void *context, Error *error) {
    const Addition *addition = context;
    const char *text = NULL;
    size_t size = 0;
    return tree_read_file(scratch, addition->path, SHARD_LIMIT_BYTES, &text, &size, error) &&
           merge_add(addition->arena, addition->merge, addition->path, text, size, error);
}

static bool merge(Arena *arena, const Arguments *arguments, Error *error) {
    const Notes *files = &arguments->operands;
    if (files->count == 0) {
        return error_input(error, "give the files of all the shards, as in 'rigsim merge out.shard-*.h5'");
    }
    if (!arguments_check_outputs(arguments, files, error)) {
        return false;
    }
    Merge merged = {0};
    for (int i = 0; i < files->count; i++) {
        if (!arena_with_scratch(add_file, &(Addition){arena, &merged, files->items[i]}, error)) {
            return false;
        }
    }
    return merge_finish(arena, &merged, error) && output_sweep(arena, arguments, &merged.answer, error);
}

static const Flag flags[] = {SWEEP_OUTPUT_FLAG, {0}};

static const char *const examples[] = {
    "for i in 1 2; do rigsim scale --model gpt2 --cluster 8xa100 --gpus 1,2,4,8 --shard $i/2 -o part$i.json; "
    "done",
    "rigsim merge part1.json part2.json",
    NULL,
};

const Command merge_command = {
    .summary = "Join the shards of a sweep that ran on several machines",
    .usage = "SHARD-FILE...",
    .description = "Gives what 'rigsim sweep' or 'rigsim scale' would have given without --shard. It refuses "
                   "shards that are missing, repeated, unfinished or from another sweep.",
    .examples = examples,
    .accepts = ACCEPTS_OPERANDS | SWEEP_ACCEPTS,
    .flags = flags,
    .order = 150,
    .run = merge,
};
