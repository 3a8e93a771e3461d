/* Predictions beside what real runs gave. An error is predicted / measured - 1. */
#ifndef ANALYSIS_STUDIES_VALIDATION_H
#define ANALYSIS_STUDIES_VALIDATION_H

#include "analysis/report/agreement.h"
#include "analysis/studies/error_spread.h"
#include "analysis/studies/study.h"

/* The runs of one kind of workload, or of one source within it. */
typedef struct {
    const char *workload, *source; /* NULL stands for all */
    int runs, in_range;
    ErrorSpread time, memory;
} RunGroup;

typedef ARRAY(RunGroup) RunGroups;

typedef struct {
    Study runs; /* those that are done */
    RunGroup all;
    RunGroups workloads, sources;
    int said_not_to_fit;
} Validation;

/* Whether rigsim would have to guess the layout or the micro-batch that the run had. */
bool plan_is_guessed(const Job *job);

/* Reads a document that describes one real run. */
bool measured_run_read(Arena *arena, const char *file, const Node *document, Scenario **scenario,
                       Error *error);
/* Adds a point for each file of scenarios/published/, labelled with its path. */
bool published_runs_add(Arena *arena, Study *study, Error *error);
/* `measured.source` up to its first comma, by which runs are grouped. */
const char *source_name(Arena *arena, const Scenario *scenario);
Validation validation_of(Arena *arena, const Study *study);

#endif
