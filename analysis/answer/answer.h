/* From a scenario as it was read to a full result. */
#ifndef ANALYSIS_ANSWER_ANSWER_H
#define ANALYSIS_ANSWER_ANSWER_H

#include "analysis/run/result.h"
#include "analysis/search/search.h"

/* Starts as {0}. */
typedef struct {
    int threads;
    const Recorder *recorder; /* watches the chosen plan's run */
    const Result *trial;      /* of the scenario's complete plan, from search_trial; or NULL */
    bool tries_tight;         /* also finds what giving up the headroom would buy, in Result.choice */
    double deadline_s; /* a job that no plan can finish in this time may be refused unsimulated; 0 for none */
    TooSlow *too_slow; /* is then filled */
} AnswerOptions;

/* Chooses what the plan leaves open, and simulates it. */
bool answer_scenario(Arena *arena, const Scenario *scenario, AnswerOptions options, Result *result,
                     Error *error);

#endif
