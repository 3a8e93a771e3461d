/* A timeline small enough for a web page.
 *
 * Each row is one slice until they pass the budget. From then on, neighbours that together last no longer
 * than a grain become one slice, which keeps the time of each kind of work in it. The grain grows as needed,
 * so neither memory nor the page grows with the job. */
#ifndef ANALYSIS_OUTPUT_PAGE_SLICES_H
#define ANALYSIS_OUTPUT_PAGE_SLICES_H

#include "analysis/output/timeline/timeline.h"

/* For one page, whatever the number of timelines on it. */
#define PAGE_SLICES 40000
/* The ranks and steps that it has when none are chosen, and the ranks that it can have. */
#define PAGE_USUAL_RANKS 16
#define PAGE_USUAL_STEPS 2
#define PAGE_MOST_RANKS 64

typedef struct Slices Slices;

/* Adds a timeline to those that watch a run. */
Slices *slices_watch(Arena *arena, Timelines *timelines, TimelineFilter filter, int budget);
/* A new reference, once the run is over. timeline.js reads it. */
json_t *slices_json(const Slices *slices);
/* A new reference: the name, label and colour of each kind of work, in the order of the slices' codes. */
json_t *work_json(void);

#endif
