/* How far a real run may be from a prediction: the left-out error of the runs like it, widened where nothing
 * like it was checked. errors.yaml has the rules. */
#ifndef ANALYSIS_COST_RANGE_H
#define ANALYSIS_COST_RANGE_H

#include "scenarios/reader/scenario.h"

#define ERRORS_FILE_FORMAT "analysis/errors/%s.yaml" /* for a kind of workload */
#define RANGE_COVERAGE 0.9                           /* the share of checked runs whose error is no larger */

typedef struct {
    const char *reason; /* "no checked run had training.finetune lora" */
    double error;
    bool of_device;
} Doubt;

typedef struct {
    const char *workload; /* "transformer" */
    const char *device;   /* its name in the catalogue */
    int runs;             /* of that workload, which were checked */
    double checked_error; /* of those like this job */
    double same_gpu_speed_up_error, other_gpu_speed_up_error;
    ARRAY(Doubt) doubts;
    double error;     /* the checked error and the doubts together */
    double low, high; /* the real time, over the predicted */
} Range;

/* `scenario` has its plan complete. */
bool range_of(Arena *arena, const Scenario *scenario, Range *range, Error *error);
bool range_rules(Arena *arena, const Node **rules, Error *error);
/* The same from documents laid out like errors.yaml and like a file in errors/. */
bool range_from(Arena *arena, const Node *rules, const Node *errors, const Scenario *scenario, Range *range,
                Error *error);
/* The error of the ratio of two predictions. A doubt that both share moves both alike, and is left out. */
double range_speed_up_error(const Range *a, const Range *b);
/* Whether `range` is widened for a device, and `other` is not for the same one. */
bool range_doubts_device_alone(const Range *range, const Range *other);

#endif
