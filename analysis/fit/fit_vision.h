/* Fits the constants of convolutional networks and of data loaders to measured training runs. */
#ifndef ANALYSIS_FIT_FIT_VISION_H
#define ANALYSIS_FIT_FIT_VISION_H

#include <stdio.h>

#include "sim/base/arena.h"

/* Reads cases/vision.jsonl under `reference_dir`, fits to the core cases, and rewrites
 * models/stacks/ and models/spec/input/loaders.yaml under `source_dir`. Devices, links and
 * stacks stay as they were compiled, so fit those first. */
bool fit_vision(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);

#endif
