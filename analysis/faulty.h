/* A job on a cluster with slow GPUs or degraded links, beside the same job on a healthy one. */
#ifndef ANALYSIS_FAULTY_H
#define ANALYSIS_FAULTY_H

#include "analysis/answer.h"

/* Nobody plans for a fault, so the plan is the healthy cluster's. Sets `result->healthy`. */
bool answer_with_faults(Arena *arena, const Scenario *scenario, AnswerOptions options, Result *result,
                        Error *error);
/* The healthy GPUs whose work the faults waste. */
double result_lost_gpus(const Result *result);

#endif
