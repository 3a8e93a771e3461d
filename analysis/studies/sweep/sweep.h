/* A scenario and the grid to run it over, checked and ready. Points are read from it one at a time, on any
 * thread, so that a large grid costs no memory and no serial work. */
#ifndef ANALYSIS_STUDIES_SWEEP_SWEEP_H
#define ANALYSIS_STUDIES_SWEEP_SWEEP_H

#include "analysis/studies/study.h"
#include "scenarios/reader/grid.h"

typedef enum {
    SWEEP_KEYS,
    SWEEP_STRONG_SCALING,
    SWEEP_WEAK_SCALING,
} SweepKind;

typedef ARRAY(VariedKey) Settings;

typedef struct {
    SweepKind kind;
    const Node *document; /* without its `sweep` section */
    Grid grid;
    Settings kept;     /* those of --set that lie beneath a varied key, whose values would wipe them out */
    int default_batch; /* the one that suits every point that states none */
    Notes assumptions, notes;
    const Scenario *sample; /* the first point that can be read */
} Sweep;

/* For `rigsim sweep`: `flags` holds the text of each --vary, and `settings` each --set, which `document` has
 * already. */
bool sweep_of_keys(Arena *arena, const Node *document, const Strings *flags, Settings settings, int threads,
                   Sweep *sweep, Error *error);
/* For `rigsim scale`: `counts` is the text of --gpus. */
bool sweep_of_gpus(Arena *arena, const Node *document, const char *counts, bool weak, int threads,
                   Sweep *sweep, Error *error);

/* Finishes a sweep whose kind, document and grid are set. It fails on a name that means nothing, and when no
 * point can be read, which puts the fault in the scenario itself. */
bool sweep_settle(Arena *arena, int threads, Sweep *sweep, Error *error);
/* Adds a point to `study`: as an impossible one when its scenario is refused. */
bool sweep_add_point(Arena *arena, const Sweep *sweep, int point, Study *study, Error *error);

#endif
