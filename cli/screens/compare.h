/* A comparison on the screen: the verdict, the two tables, what would change it, and the assumptions. */
#ifndef CLI_SCREENS_COMPARE_H
#define CLI_SCREENS_COMPARE_H

#include "analysis/studies/compare/comparison.h"

void print_comparison(Arena *arena, const Comparison *comparison, bool details);
Caveats comparison_caveats(Arena *arena, const Comparison *comparison);

#endif
