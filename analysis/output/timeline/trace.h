/* A timeline as Chrome trace JSON, laid out like PyTorch's profiler: a process for each rank, a thread for
 * each stream, arrows for sends, and a counter of memory. */
#ifndef ANALYSIS_OUTPUT_TIMELINE_TRACE_H
#define ANALYSIS_OUTPUT_TIMELINE_TRACE_H

#include "analysis/output/timeline/timeline.h"
#include "sim/base/output_file.h"

/* What a browser still loads, for the filter's limits. */
#define TRACE_MOST_RANKS 16
#define TRACE_MOST_STEPS 3
#define TRACE_MOST_ROWS 1e6

/* Fills `output`, which is open, for the caller to commit. */
TimelineSink trace_sink(Arena *arena, OutputFile *output, const char *title);

#endif
