/* One result on the screen: the verdict, then the evidence, then the assumptions. */
#ifndef CLI_SCREENS_RESULT_H
#define CLI_SCREENS_RESULT_H

#include "analysis/run/result.h"

/* The first sentence stands out, as bad news unless the job `fits`. */
void print_headline(Arena *arena, Strings verdict, bool fits);
void print_verdict(Arena *arena, const Result *result);
/* Those of its kind of job; without `details`, the first, and only the titles of the others. */
void print_panels(Arena *arena, const Result *result, bool details);
void print_breakdown(Arena *arena, const Result *result);
void print_memory(Arena *arena, const Result *result);
/* The job as it was understood, its defaults and its notes. */
Caveats result_caveats(Arena *arena, const Result *result);
/* Without `details`: the three assumptions that matter most, and the notes that are no mere remarks. */
void print_caveats(Arena *arena, Caveats caveats, bool details);
/* The whole job, the memory and the step, in a line or two each. */
void print_summary(Arena *arena, const Result *result);
/* "63/80" in GiB, with a decimal where the two would look alike. */
const char *memory_use_text(Arena *arena, double used_bytes, double capacity_bytes);

#endif
