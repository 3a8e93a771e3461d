/* The table of errors that ends a fit to measured cases. */
#ifndef ANALYSIS_FIT_CASE_ERRORS_H
#define ANALYSIS_FIT_CASE_ERRORS_H

#include <stdio.h>

#include "sim/base/arena.h"

typedef struct {
    const char *id, *source;
    const char *label;            /* what was run, for people */
    bool core;                    /* the others only hint, and are never fitted to */
    double error, left_out_error; /* predicted / measured - 1; the second from a fit without its source */
} CaseError;

typedef ARRAY(CaseError) CaseErrors;

/* A row for each source, for all core cases and for the rest; then the worst core cases. */
void case_errors_print(Arena *arena, const CaseErrors *cases, const char *title, FILE *report);

#endif
