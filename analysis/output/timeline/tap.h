/* What turns the engine's spans into one timeline. Private to this folder. */
#ifndef ANALYSIS_OUTPUT_TIMELINE_TAP_H
#define ANALYSIS_OUTPUT_TIMELINE_TAP_H

#include "analysis/output/timeline/timeline.h"

#define NAME_CACHE_SIZE 4096

/* The state of one simulated participant. */
typedef struct {
    IntList ranks; /* that get its rows */
    double reported_bytes;
    int reported_step;
} Track;

typedef struct {
    long serial;
    Picoseconds end_ps;
} LastTransfer;

typedef struct Tap {
    Arena *arena;
    TimelineFilter filter;
    TimelineSink sink;
    Timeline timeline;
    int first_step, last_step;
    double *role_rows, step_rows; /* estimates for a step: of a rank of each role, and of the chosen ranks */
    Track *tracks;
    int **stream_codes;   /* for each thread, then each of its streams */
    double *thread_bytes; /* that each thread last held */
    int **peers;          /* for each family of sends, by participant and side; made when first needed */
    LastTransfer *last_transfers; /* for each channel */
    long transfers;
    struct {
        const char *name;
        int code;
    } name_cache[NAME_CACHE_SIZE]; /* by address */
} Tap;

/* Applies the filter to a folded simulation, and names its streams. */
bool tap_lay_out(Tap *tap, const Simulation *simulation, Error *error);
/* The index of `label`, which is added if it is new. */
int tap_label_code(Tap *tap, Strings *labels, const char *label);

#endif
