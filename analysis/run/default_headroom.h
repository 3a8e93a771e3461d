/* The share of a GPU's memory that a chosen plan leaves free, unless `parallel.headroom` says otherwise. */
#ifndef ANALYSIS_RUN_DEFAULT_HEADROOM_H
#define ANALYSIS_RUN_DEFAULT_HEADROOM_H

#include "sim/base/arena.h"

#define MEMORY_ERRORS_FILE "analysis/errors/memory.yaml"

/* How far memory is under-predicted in the worst tenth of left-out runs, kept between 0.05 and 0.1. */
bool default_headroom(Arena *arena, double *headroom, Error *error);

#endif
