/* Fits the efficiency profiles to timings of single kernels. */
#ifndef ANALYSIS_FIT_FIT_DEVICES_H
#define ANALYSIS_FIT_FIT_DEVICES_H

#include <stdio.h>

#include "sim/base/arena.h"

/* Rewrites the constants marked "fitted" or "peak" in `source_dir`'s efficiency.yaml from the tables
 * in `reference_dir`/kernels, and prints the remaining errors. */
bool fit_devices(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);

#endif
