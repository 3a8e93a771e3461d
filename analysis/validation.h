/* Predictions beside what real runs gave. An error is predicted / measured - 1. */
#ifndef ANALYSIS_VALIDATION_H
#define ANALYSIS_VALIDATION_H

#include "analysis/error_spread.h"
#include "analysis/study.h"

typedef struct {
    double time_error, memory_error; /* NAN when that was not measured */
    double memory_bytes;             /* predicted, of the kind that was measured */
    bool in_range;                   /* the measured time lies within the prediction's range */
} Agreement;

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

bool is_measured(const Scenario *scenario);
/* Whether rigsim would have to guess the layout or the micro-batch that the run had. */
bool plan_is_guessed(const Job *job);
double memory_of_kind(const MemoryReport *memory, MemoryKind kind);
Agreement agreement_of(const Result *result);
/* The `measured` field of a result: null unless its scenario has a measurement. */
json_t *agreement_json(const Result *result);

/* Reads a document that describes one real run. */
bool measured_run_read(Arena *arena, const char *file, const Node *document, Scenario **scenario,
                       Error *error);
/* Adds a point for each file of scenarios/published/, labelled with its path. */
bool published_runs_add(Arena *arena, Study *study, Error *error);
/* `measured.source` up to its first comma, by which runs are grouped. */
const char *source_name(Arena *arena, const Scenario *scenario);
Validation validation_of(Arena *arena, const Study *study);

#endif
