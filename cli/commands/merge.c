#include "analysis/studies/sweep/merge.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/output/files/result_file.h"
#include "cli/outputs/sweep.h"
#include "sim/document/text_file.h"

typedef struct {
    Arena *arena;
    Merge *merge;
    const char *path;
} Addition;

static bool add_file(Arena *scratch, void *context, Error *error) {
    const Addition *addition = context;
    const char *text = NULL;
    size_t size = 0;
    if (!tree_read_file(scratch, addition->path, SHARD_LIMIT_BYTES, &text, &size, error)) {
        return false;
    }
    bool is_hdf5 = result_file_has_magic(text, size);
    char *decoded = NULL;
    if (!is_hdf5 && !text_decode(scratch, addition->path, text, size, STRAY_BYTES_MARKED, &decoded, error)) {
        return false;
    }
    char *summary = is_hdf5 ? result_file_read_summary(text, size) : NULL;
    const char *json = summary ? summary : decoded;
    bool added = merge_add(addition->arena, addition->merge, addition->path, json ? json : text,
                           json ? strlen(json) : size, error);
    free(summary);
    return added;
}

static bool merge(Arena *arena, const Arguments *arguments, Error *error) {
    const Strings *files = &arguments->operands;
    if (files->count == 0) {
        return error_input(error, "give the files of all the shards, as in 'rigsim merge out.shard-*.h5'");
    }
    if (!check_sweep_outputs(arguments, error) || !arguments_check_outputs(arguments, files, error)) {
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
    "for i in 1 2; do rigsim scale --model gpt2 --cluster 8xa100 --gpus 1,2,4,8 --shard $i/2 -o part$i.h5; "
    "done",
    "rigsim merge part1.h5 part2.h5",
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
