/* A prediction beside what a real run gave. An error is predicted / measured - 1. */
#ifndef ANALYSIS_REPORT_AGREEMENT_H
#define ANALYSIS_REPORT_AGREEMENT_H

#include "analysis/run/result.h"

typedef struct {
    double time_error, memory_error; /* NAN when that was not measured */
    double memory_bytes;             /* predicted, of the kind that was measured */
    bool in_range;                   /* the measured time lies within the prediction's range */
} Agreement;

bool is_measured(const Scenario *scenario);
double memory_of_kind(const MemoryReport *memory, MemoryKind kind);
Agreement agreement_of(const Result *result);
/* The `measured` field of a result: null unless its scenario has a measurement. */
json_t *agreement_json(const Result *result);

#endif
