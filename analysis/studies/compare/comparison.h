/* One job on several clusters: which is fastest, which is cheapest, and whether that can be trusted. */
#ifndef ANALYSIS_STUDIES_COMPARE_COMPARISON_H
#define ANALYSIS_STUDIES_COMPARE_COMPARISON_H

#include <math.h>

#include "analysis/cost/projection.h"
#include "analysis/studies/study.h"

#define NO_ROW (-1)

/* Each is INFINITY when there is none. */
typedef struct {
    double deadline_s, budget_usd;
} Limits;

#define NO_LIMITS ((Limits){INFINITY, INFINITY})

typedef enum {
    MEASURE_TIME,
    MEASURE_COST, /* on the scenario's basis */
    MEASURE_COUNT
} Measure;

/* The best two rows by one measure, among those that fit and keep the limits. */
typedef struct {
    int best, next; /* or NO_ROW */
    double saving;  /* of the best, as a share of the next */
    double error;   /* of the ratio of their speeds */
    bool too_close; /* that error could put them in the other order */
} Lead;

/* The leading rows again, under one change. */
typedef struct {
    const char *change;  /* "a global batch of 64" */
    Study study;         /* the comparison's rows; those that take no part stay unfinished */
    const char *untried; /* why it has no answer, or NULL */
    Lead leads[MEASURE_COUNT];
} WhatIf;

typedef struct {
    Study study;
    Limits limits;
    CostBasis basis;
    Lead leads[MEASURE_COUNT];
    ARRAY(WhatIf) what_ifs;
    bool of_catalogue;
    bool interrupted; /* while the catalogue was searched, so that better rows may be missing */
    Notes assumptions;
} Comparison;

static inline bool limits_any(Limits limits) {
    return isfinite(limits.deadline_s) || isfinite(limits.budget_usd);
}

/* A deadline asks for the cheapest that meets it, and a budget alone for the fastest within it. */
static inline Measure limits_goal(Limits limits) {
    return isfinite(limits.deadline_s) ? MEASURE_COST : MEASURE_TIME;
}

/* Of a point that is done; NAN when it is unknown. */
double point_measure(const StudyPoint *point, Measure measure);
/* Whether it fits and keeps the limits. An unknown cost is within no budget. */
bool point_qualifies(const StudyPoint *point, Limits limits);
Lead lead_between(const Study *study, int best, int next, Measure measure);
Lead lead_of(const Study *study, Limits limits, Measure measure);
/* The row whose job sets the units: the fastest that fits, or else any with a result; or NULL. */
const Result *study_leading_result(const Study *study);
/* The batch that all the rows with a result share, or 0. */
int study_common_batch(const Study *study);

/* One unfinished row for each scenario, under labels that differ. Fails unless they share a cost basis. */
bool comparison_start(Arena *arena, const Scenarios *scenarios, Limits limits, Comparison *comparison,
                      Error *error);
/* Sets the leads, once the study has run. */
void comparison_judge(Comparison *comparison);

#endif
