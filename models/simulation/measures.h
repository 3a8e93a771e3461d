/* What a simulated job of any kind gives. */
#ifndef MODELS_SIMULATION_MEASURES_H
#define MODELS_SIMULATION_MEASURES_H

#include "models/workloads/workload.h"
#include "sim/engine/engine.h"

typedef struct {
    ModelFigures model;
    int gpus;
    long events;
    bool fits;
    double step_time_s, samples_per_s, tokens_per_s, mfu;
    Accounts breakdown; /* of a step, averaged over the ranks */
    Accounts critical_path;
    const char *bottleneck; /* a sentence; NULL leaves it to the breakdown */
    int cpu_cores_needed;   /* on a node; 0 unless more would help */
    void *details;          /* the kind's own, for its `json` and `panels` */
} Measures;

/* A small table on the screen. */
typedef struct {
    const char *title;
    const char *alignment;       /* 'l' or 'r' for each column */
    const char *const *headings; /* or NULL */
    Strings cells;               /* row by row */
    const char *footnote;        /* or NULL */
} Panel;

typedef ARRAY(Panel) Panels;

#define panel_cell(arena, panel, ...) ARRAY_PUSH(arena, &(panel)->cells, arena_format(arena, __VA_ARGS__))

#endif
