/* What the screens of several scenarios share. */
#ifndef CLI_SCREENS_STUDY_H
#define CLI_SCREENS_STUDY_H

#include "analysis/studies/study.h"

/* A heading, and a line for each point that has no result, with why. Nothing when there are none. */
void print_unanswered(Arena *arena, const Study *study);
/* The assumptions and the notes of all points, each once. `more` may be NULL. */
Caveats study_caveats(Arena *arena, const Study *study, const Notes *more);

#endif
