/* A choice of ranks or of steps, as people type it: 0,8..15 or 0..1023:+256 or all. */
#ifndef ANALYSIS_OUTPUT_TIMELINE_SELECTION_H
#define ANALYSIS_OUTPUT_TIMELINE_SELECTION_H

#include "sim/base/arena.h"

typedef struct {
    int first, last, stride;
} Stretch;

/* Starts as {0}, which leaves the choice to whoever uses it. */
typedef struct {
    const char *flag; /* that gave it, for messages */
    bool all;
    ARRAY(Stretch) stretches;
} Selection;

bool selection_parse(Arena *arena, const char *flag, const char *text, Selection *selection, Error *error);
bool selection_has(const Selection *selection, int number);
/* The highest number that it names; -1 for `all` and for no choice. */
int selection_highest(const Selection *selection);

static inline bool selection_given(const Selection *selection) {
    return selection->all || selection->stretches.count > 0;
}

#endif
