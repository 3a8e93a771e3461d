/* `rigsim-fit serving` rewrites the numbers marked `time` in models/engines, and serving's errors. */
#ifndef ANALYSIS_FIT_FIT_SERVING_H
#define ANALYSIS_FIT_FIT_SERVING_H

#include "analysis/fit/run_fit.h"

/* Binds the numbers with `mark` in the engine of the run that was added last, each in the file that states
 * it. */
bool engine_files_bind(Arena *arena, StackFiles *files, RunFit *fit, const char *mark, Error *error);

#endif
