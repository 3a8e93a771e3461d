/* How far a real run may be from a prediction: the errors measured in errors.yaml, widened where nothing like
 * this job was checked. */
#ifndef ANALYSIS_COST_RANGE_H
#define ANALYSIS_COST_RANGE_H

#include "scenarios/reader/scenario.h"

#define ERRORS_FILE "analysis/errors.yaml"
#define RANGE_COVERAGE 0.9 /* the share of checked runs whose error is no larger */

typedef struct {
    const char *reason; /* "no checked run has training.finetune lora" */
    double error;
} Doubt;

typedef struct {
    const char *workload; /* "transformer" */
    int runs;             /* that were checked */
    double checked_error, checked_speed_up_error;
    ARRAY(Doubt) doubts;
    double error;     /* the checked error and the doubts together */
    double low, high; /* the real time, over the predicted */
} Range;

/* `scenario` has its plan complete. */
bool range_of(Arena *arena, const Scenario *scenario, Range *range, Error *error);
/* The same from a document laid out like errors.yaml. */
bool range_from(Arena *arena, const Node *errors, const Scenario *scenario, Range *range, Error *error);
/* The error of the ratio of two predictions. A doubt that both share moves both alike, and is left out. */
double range_speed_up_error(const Range *a, const Range *b);

#endif
