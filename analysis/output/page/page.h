/* The web page that --report writes: a command's JSON, and the script that draws it, in one file.
 *
 * The script only formats and draws. Every figure and every verdict is the JSON's. */
#ifndef ANALYSIS_OUTPUT_PAGE_PAGE_H
#define ANALYSIS_OUTPUT_PAGE_PAGE_H

#include "analysis/output/page/slices.h"
#include "analysis/studies/study.h"
#include "sim/base/output_file.h"

#define PAGE_MOST_TIMELINES 6

typedef struct {
    const char *command;
    json_t *answer; /* borrowed; the rows of a study lose what the page does not show */
    Caveats caveats;
    int focus;         /* of a sweep: the point that its charts pass through, or -1 */
    json_t *timelines; /* a list that page_write releases; NULL until one is added */
} Page;

/* `label` names the row of a study, and is NULL for a run. */
void page_add_timeline(Page *page, const char *label, const Slices *slices);
/* Simulates the first few rows that are done again, for their timelines. */
bool page_add_study_timelines(Page *page, const Study *study, TimelineFilter filter, Error *error);
/* Fills `output`, which is open, for the caller to commit; or abandons it and fails. */
bool page_write(Arena *arena, Page *page, OutputFile *output, Error *error);

#endif
