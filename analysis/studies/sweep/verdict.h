/* What the rows of a sweep mean, in sentences for someone who has to decide. */
#ifndef ANALYSIS_STUDIES_SWEEP_VERDICT_H
#define ANALYSIS_STUDIES_SWEEP_VERDICT_H

#include "analysis/studies/sweep/answer.h"

/* A difference in throughput below this share counts as none. */
#define VERDICT_TOLERANCE 0.02
/* Scaling has fallen off once a GPU delivers less than this share of what it does at a smaller count. */
#define VERDICT_EFFICIENT 0.8

/* Fills `verdict` and `break_even`. Returns the row that they are mostly about, or NULL when none is done. */
const SweepRow *verdict_of(Arena *arena, SweepAnswer *answer);

/* The rest is shared by the two kinds of verdict, and by the table that shows their figures. */

/* The rows that may win: those that fit and keep up or, when none does, all that are done. */
typedef struct {
    Arena *arena;
    SweepAnswer *answer;
    bool any_fits, any_keeps_up;
} Judge;

typedef ARRAY(const SweepRow *) SweepRows;

static inline bool judge_admits(const Judge *judge, const SweepRow *row) {
    return row->done && (row->fits || !judge->any_fits) && (!*row->shortfall || !judge->any_keeps_up);
}

const SweepRow *verdict_of_keys(const Judge *judge);
const SweepRow *verdict_of_scaling(const Judge *judge);

/* The rows along an axis through `point`, done or not, in the order of the axis's ranks if it has any. */
SweepRows rows_along(Arena *arena, const SweepAnswer *answer, int axis, int point);
/* The first of the fastest rows that may win, or NULL. */
const SweepRow *sweep_fastest(const SweepAnswer *answer);
/* The row with the fewest GPUs that may win, or NULL. */
const SweepRow *scaling_baseline(const SweepAnswer *answer);

/* Throughput over that of `other`: in tokens when both have them, as sequences may differ in length. */
double row_gain(const SweepRow *row, const SweepRow *other);
/* The same for each GPU. */
double row_efficiency(const SweepRow *row, const SweepRow *other);
/* Its scaling efficiency; for a job that has none, its efficiency against `smallest`. */
double row_scaling(const SweepRow *row, const SweepRow *smallest);

/* What `samples_per_s` counts. */
const char *sample_unit(const SweepRow *row);
/* "31,500 tokens/s" */
const char *throughput_text(Arena *arena, const SweepRow *row);
/* Why a GPU delivers less at `row` than at `better`, which is called `name`, as a clause; NULL when it does
 * not. */
const char *loss_text(Arena *arena, const SweepRow *row, const SweepRow *better, const char *name);

#endif
