/* Several scenarios answered together: what compare, scale and sweep have in common. */
#ifndef ANALYSIS_STUDIES_STUDY_H
#define ANALYSIS_STUDIES_STUDY_H

#include "analysis/run/result.h"
#include "analysis/search/search.h"
#include "sim/base/workers.h"

typedef enum {
    POINT_UNFINISHED, /* not run yet, or interrupted */
    POINT_DONE,
    POINT_IMPOSSIBLE,
} PointState;

extern const char *const point_state_names[];

typedef struct {
    const char *key; /* dotted, as for --set */
    const Node *value;
} VariedKey;

typedef struct {
    const char *label;
    ARRAY(VariedKey) varied;
    const Scenario *scenario; /* as it was read; NULL when it could not be */
    const Result *trial;      /* of its plan, where a search has kept one; or NULL */
    PointState state;
    const Result *result;   /* when it is done */
    const char *reason;     /* when it is impossible */
    const char *reason_key; /* the key at fault, if there is one */
    double deadline_s;      /* as in AnswerOptions */
    TooSlow too_slow;
} StudyPoint;

typedef ARRAY(StudyPoint) Study;

/* Both return the new point, which stays in place until the next is added. `scenario` is copied. */
StudyPoint *study_add(Arena *arena, Study *study, const char *label, const Scenario *scenario);
StudyPoint *study_add_impossible(Arena *arena, Study *study, const char *label, const char *reason);

/* Answers each unfinished point, alike at any thread count. A point that is refused becomes impossible, with
 * its reason, and the others go on; an ERROR_SYSTEM says nothing of the point, and fails the study. Progress
 * starts with 0 and ends with the count, even after a stop. */
bool study_run(Arena *arena, Study *study, const Workers *workers, Error *error);
int study_count(const Study *study, PointState state);
/* Whether no row has more GPUs or more steps than this result. */
bool study_is_largest(const Study *study, const Result *result);

/* Whether the point is done and fits, so that it may win. */
static inline bool point_fits(const StudyPoint *point) {
    return point->result && point->result->memory.fits;
}

#endif
