/* A prediction beside what the real run gave. */
#ifndef CLI_SCREENS_MEASURED_H
#define CLI_SCREENS_MEASURED_H

#include "analysis/run/result.h"

/* "4.2%", or "-" for NAN. */
const char *error_text(Arena *arena, double error);
/* "+4.2%", likewise. */
const char *signed_error_text(Arena *arena, double error);
/* Nothing unless the scenario has a measurement. */
void print_measured(Arena *arena, const Result *result);

#endif
