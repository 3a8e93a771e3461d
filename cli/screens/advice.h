/* A result's advice on the screen. */
#ifndef CLI_SCREENS_ADVICE_H
#define CLI_SCREENS_ADVICE_H

#include "analysis/answer/advice/advice.h"

/* Nothing when there is none to give. */
void print_advice(Arena *arena, const Result *result);
/* Only the first few remedies. */
void print_advice_briefly(Arena *arena, const Result *result);

#endif
