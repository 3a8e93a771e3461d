/* Writes the files in analysis/errors/, from which every range comes, out of a finished fit's left-out
 * errors. */
#ifndef ANALYSIS_FIT_LEFT_OUT_H
#define ANALYSIS_FIT_LEFT_OUT_H

#include "analysis/fit/run_fit.h"

/* Rewrites the file of `workload` from the core runs among the first `count`. The report says, for each file
 * of cases, how often a run is inside the range that the other sources alone would give it. */
bool left_out_error_save(Arena *arena, const RunFit *fit, int count, const char *workload,
                         const char *source_dir, FILE *report, Error *error);
/* Rewrites how far memory is under-predicted, from the core runs of a fit to measured memory. */
bool left_out_memory_save(Arena *arena, const RunFit *fit, const char *source_dir, FILE *report,
                          Error *error);

#endif
