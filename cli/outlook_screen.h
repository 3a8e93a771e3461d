/* The whole job on the screen: time, failures, power and money. */
#ifndef CLI_OUTLOOK_SCREEN_H
#define CLI_OUTLOOK_SCREEN_H

#include "analysis/outlook.h"

typedef struct {
    const char *name; /* "days" */
    double seconds;
} TimeUnit;

/* The largest of days, hours, minutes and seconds of which `time_s` holds two. */
TimeUnit time_unit_for(double time_s);
/* "4.12 (3.4-5.2)" */
const char *time_range_text(Arena *arena, const Outlook *outlook, TimeUnit unit);
/* "40%", "never" or "unknown". */
const char *break_even_text(Arena *arena, const Costs *costs);

/* What the faults cost. Nothing for a healthy cluster. */
void print_faults(Arena *arena, const Result *result);
void print_outlook(Arena *arena, const Result *result);
/* Adds what the ranges and the money rest on. With `named`, sentences about one cluster start with its name.
 */
void outlook_assumptions(Arena *arena, const Result *result, bool named, Notes *assumptions);

#endif
