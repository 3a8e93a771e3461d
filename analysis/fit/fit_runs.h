/* Fits the stacks' constants, and those of devices that no kernel timing determines, to transformer runs. */
#ifndef ANALYSIS_FIT_FIT_RUNS_H
#define ANALYSIS_FIT_FIT_RUNS_H

#include <stdio.h>

#include "sim/base/arena.h"

/* Reads cases/transformer.jsonl and cases/layouts.jsonl under `reference_dir`, and rewrites the numbers
 * marked `time` and `memory` in models/stacks/ and the device profiles under `source_dir`. */
bool fit_runs(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);

#endif
