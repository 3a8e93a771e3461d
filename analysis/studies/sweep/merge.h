/* Joins the shards of a sweep into the answer that the whole sweep gives. */
#ifndef ANALYSIS_STUDIES_SWEEP_MERGE_H
#define ANALYSIS_STUDIES_SWEEP_MERGE_H

#include "analysis/studies/sweep/answer.h"

#define SHARD_LIMIT_BYTES (1000 << 20)

/* Starts as {0}. */
typedef struct {
    SweepAnswer answer;
    const char *first_file;
    const char **files; /* of each shard; NULL until it is added */
} Merge;

/* Adds a shard from its JSON document. Nothing points into `text` afterwards. It refuses a shard that is
 * damaged, unfinished, already there, or of another sweep. */
bool merge_add(Arena *arena, Merge *merge, const char *file, const char *text, size_t size, Error *error);
/* Fails, naming them, when shards are missing. Then `merge->answer` is ready for sweep_conclude. */
bool merge_finish(Arena *arena, Merge *merge, Error *error);

#endif
