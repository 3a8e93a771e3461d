/* One job, or a mix of them, on several clusters: which is fastest, which is cheapest, and whether that can
 * be trusted. */
#ifndef ANALYSIS_STUDIES_COMPARE_COMPARISON_H
#define ANALYSIS_STUDIES_COMPARE_COMPARISON_H

#include "analysis/studies/compare/offers.h"

/* The leading offers again, under one change. */
typedef struct {
    const char *change;  /* "a global batch of 64" */
    Study study;         /* the comparison's rows; those that take no part stay unfinished */
    const char *untried; /* why it has no answer, or NULL */
    Offers offers;
    Lead leads[MEASURE_COUNT];
} WhatIf;

typedef struct {
    Workloads workloads;
    Study study; /* a row for each cluster and workload */
    Limits limits;
    CostBasis basis;
    Currency currency;
    bool quoted; /* it has a mix, a service or the user's own prices: the answer is then a ranking by cost */
    Measure money; /* the cost that counts */
    Offers offers; /* from comparison_judge on */
    Lead leads[MEASURE_COUNT];
    ARRAY(WhatIf) what_ifs;
    bool of_catalogue;
    bool interrupted; /* while the catalogue was searched, so that better rows may be missing */
    Notes assumptions;
} Comparison;

/* The same as for its offer. */
double point_measure(const StudyPoint *point, Measure measure);
bool point_qualifies(const StudyPoint *point, Limits limits);
/* The row whose job sets the units: the fastest that fits, or else any with a result; or NULL. */
const Result *study_leading_result(const Study *study);
/* The batch that all the rows with a result share, or 0. */
int study_common_batch(const Study *study);

/* One unfinished row for each of workloads_scenarios, under labels that differ. Fails unless they share a
 * cost basis and a currency. */
bool comparison_start(Arena *arena, Workloads workloads, const Scenarios *scenarios, Limits limits,
                      Comparison *comparison, Error *error);
/* Sets the offers and the leads, once the study has run. */
void comparison_judge(Arena *arena, Comparison *comparison);
/* The measure that the verdict goes by. */
Measure comparison_goal(const Comparison *comparison);

#endif
