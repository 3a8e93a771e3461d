/* A result's advice on the screen. */
#ifndef CLI_ADVICE_SCREEN_H
#define CLI_ADVICE_SCREEN_H

#include "analysis/advice/advice.h"

/* Nothing when there is none to give. */
void print_advice(Arena *arena, const Result *result);

#endif
