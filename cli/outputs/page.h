/* The page that --report asks of a study. */
#ifndef CLI_OUTPUTS_PAGE_H
#define CLI_OUTPUTS_PAGE_H

#include "analysis/studies/sweep/answer.h"
#include "cli/arguments/command.h"

/* Both do nothing without --report. This one releases `document`, which is the study's JSON. */
bool output_study_page(Arena *arena, const Arguments *arguments, const Study *study, json_t *document,
                       Caveats caveats, Error *error);
/* `answer` is concluded. */
bool output_sweep_page(Arena *arena, const Arguments *arguments, const SweepAnswer *answer, Error *error);

#endif
