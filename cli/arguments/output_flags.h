/* The flags that ask for files and timelines. */
#ifndef CLI_ARGUMENTS_OUTPUT_FLAGS_H
#define CLI_ARGUMENTS_OUTPUT_FLAGS_H

#include "analysis/output/timeline/timeline.h"
#include "cli/arguments/command.h"

#define TIMELINE_RANKS_FLAG "--timeline-ranks"
#define TIMELINE_STEPS_FLAG "--timeline-steps"

/* What --timeline-ranks and --timeline-steps choose. */
bool outputs_filter(Arena *arena, const Arguments *arguments, TimelineFilter *filter, Error *error);
/* Fails, before any long work, on flags that contradict each other or would have no effect. */
bool outputs_check_flags(const Arguments *arguments, Error *error);
/* Whether a file goes to standard output, which leaves no room for the answer. */
bool outputs_fill_stdout(const Arguments *arguments);
bool is_stdout(const char *path);

#endif
