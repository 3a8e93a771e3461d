/* What a sweep gave: all that its screen, JSON, CSV and HDF5 are made from, whether it was run here or merged
 * from shards. */
#ifndef ANALYSIS_STUDIES_SWEEP_ANSWER_H
#define ANALYSIS_STUDIES_SWEEP_ANSWER_H

#include "analysis/studies/sweep/row.h"
#include "analysis/studies/sweep/shard.h"

typedef struct {
    SweepKind kind;
    const char *name; /* the scenario's, or NULL */
    Grid grid;        /* only the keys, and each value's label, phrase and rank */
    Shard shard;
    const char *fingerprint; /* of a shard */
    SweepRow *rows;          /* one for each point of the grid */
    int finished;            /* rows that hold an answer */
    Notes assumptions, notes;
    /* From sweep_conclude. */
    Strings verdict;         /* whole sentences, the main one first */
    const char **break_even; /* for each axis, the label of the value past which it no longer pays; or NULL */
} SweepAnswer;

/* Answers the shard's points, alike at any thread count. After a stop, the finished rows stay. */
bool sweep_run(Arena *arena, const Sweep *sweep, Shard shard, const Workers *workers, SweepAnswer *answer,
               Error *error);
/* Draws the verdict, and gathers the rows' assumptions and notes. A shard gets none of these. */
bool sweep_conclude(Arena *arena, SweepAnswer *answer, Error *error);

/* The finished rows with their full results, for timelines: each is simulated again from its resolved
 * scenario. */
bool sweep_replay(Arena *arena, const SweepAnswer *answer, const Workers *workers, Study *study,
                  Error *error);

/* A new reference: the JSON document without its "results". */
json_t *sweep_header_json(const SweepAnswer *answer);
/* Reads that back, and leaves `rows` NULL. False when it is no such header. */
bool sweep_header_read(Arena *arena, const json_t *header, SweepAnswer *answer);

/* One of the first `finished`, which are the ones that hold an answer. */
static inline const SweepRow *sweep_row(const SweepAnswer *answer, int nth) {
    return &answer->rows[shard_point(answer->shard, nth)];
}

static inline bool sweep_interrupted(const SweepAnswer *answer) {
    return answer->finished < shard_points(answer->shard, grid_points(&answer->grid));
}

#endif
