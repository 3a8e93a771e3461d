/* One finished point: its JSON, and the figures of it that verdicts and tables need.
 *
 * The figures are always read from the JSON, so a row that comes back from a shard file is the same as one
 * that was just simulated. */
#ifndef ANALYSIS_STUDIES_SWEEP_ROW_H
#define ANALYSIS_STUDIES_SWEEP_ROW_H

#include "analysis/studies/study.h"
#include "sim/base/json.h"

/* What a number is NAN for, and a text "" for, is unknown. */
typedef struct {
    const char *json; /* on one line; NULL for a point that has not been answered */
    int point;
    bool done; /* or else impossible */
    bool fits;
    bool paced; /* the arrival of work sets its throughput */
    const JobKind *kind;
    const char *label, *reason, *model, *cluster, *plan, *bottleneck, *network, *software;
    double gpus, nodes, global_batch;
    double step_time_s, samples_per_s, tokens_per_s, scaling_efficiency, price_usd;
    double memory_bytes, capacity_bytes, host_bytes, host_capacity_bytes;
    const char *shortfall;                 /* "overloaded" */
    Strings figure_headings, figure_texts; /* of its kind */
    double most_time_missed;               /* by a plan search that ran out of work; otherwise 0 */
    double breakdown_s[ACCOUNT_COUNT];
    LinkKind busiest_link;
    double busiest_link_use;
    double job_time_s, job_cost_usd, job_amount; /* for the whole job, or else for a standard amount of it */
    bool length_stated;
    const char *job_unit, *cost_basis;
    Currency currency;
    Notes assumptions, notes;
    uint32_t shape; /* equal for rows that bring the same columns to a table */
} SweepRow;

/* Releases `json`. False when that is no row. */
bool row_read(Arena *arena, json_t *json, SweepRow *row);
bool row_of_point(Arena *kept, Arena *scratch, const StudyPoint *point, int index, SweepRow *row);
/* The resolved scenario of a row that is done. */
bool row_document(Arena *arena, const SweepRow *row, const Node **document, Error *error);
/* A new reference, or NULL when memory ran out. */
json_t *row_json(const SweepRow *row);

#endif
