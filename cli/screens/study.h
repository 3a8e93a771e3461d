/* What the screens of several scenarios share. */
#ifndef CLI_SCREENS_STUDY_H
#define CLI_SCREENS_STUDY_H

#include "analysis/studies/study.h"

/* Its label, or "images on Offer A" where that has a colon, which would break a sentence. */
const char *point_phrase(Arena *arena, const StudyPoint *point);
/* A heading, and a line for each point that has no result, with why. Nothing when there are none. */
void print_unanswered(Arena *arena, const Study *study);
/* The assumptions and the notes of all points, each once. `more` may be NULL. */
Caveats study_caveats(Arena *arena, const Study *study, const Notes *more);

#endif
