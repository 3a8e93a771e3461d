/* Keeps analysis/errors.yaml, from which every range comes, true to the measured cases. */
#ifndef ANALYSIS_FIT_FIT_ERRORS_H
#define ANALYSIS_FIT_FIT_ERRORS_H

#include "analysis/fit/run_fit.h"

/* Simulates the core cases of each kind under `reference_dir` with the constants compiled in, and rewrites
 * their figures under `source_dir`. It then fails if the file's devices or settings are not the cases'. */
bool fit_errors(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);

/* Rewrites the `left_out_error` of `workload` from the core runs among the first `count` of a finished fit.
 */
bool left_out_error_save(Arena *arena, const RunFit *fit, int count, const char *workload,
                         const char *source_dir, FILE *report, Error *error);

#endif
