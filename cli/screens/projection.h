/* The whole job on the screen: time, failures, power and money. */
#ifndef CLI_SCREENS_PROJECTION_H
#define CLI_SCREENS_PROJECTION_H

#include "analysis/cost/projection.h"

typedef struct {
    const char *name; /* "days" */
    double seconds;
} TimeUnit;

/* The largest of days, hours, minutes and seconds of which `time_s` holds two. */
TimeUnit time_unit_for(double time_s);
/* Two figures, for what a third would flatter. */
const char *rough_text(Arena *arena, double value);
/* "4.12 (3.4-5.2)" */
const char *time_range_text(Arena *arena, const JobProjection *projection, TimeUnit unit);
/* "40%", "never" or "unknown". */
const char *break_even_text(Arena *arena, const Costs *costs);

/* What the faults cost. Nothing for a healthy cluster. */
void print_faults(Arena *arena, const Result *result);
void print_brief_projection(Arena *arena, const Result *result);
void print_projection(Arena *arena, const Result *result);
/* What a range rests on. `cluster` names the one that it belongs to, or is NULL. */
void range_assumptions(Arena *arena, const Range *range, const char *cluster, Notes *assumptions);
/* The terms of owning and of discounted rent. */
void terms_assumptions(Arena *arena, const Result *result, Notes *assumptions);
/* Both, and the prices. */
void projection_assumptions(Arena *arena, const Result *result, Notes *assumptions);

#endif
