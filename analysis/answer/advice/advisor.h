/* The work of giving advice, shared by its parts: attempt.c simulates a remedy, faster.c and network.c think
 * of those for a slow job, fitting.c of those for a job that does not fit, and largest.c finds what would. */
#ifndef ANALYSIS_ANSWER_ADVICE_ADVISOR_H
#define ANALYSIS_ANSWER_ADVICE_ADVISOR_H

#include "analysis/answer/advice/advice.h"

typedef struct {
    Arena *arena;
    const Node *document;
    const Job *asked, *planned;
    const Result *result;
    bool thorough;
    int threads;
    double work_left;     /* in the units of search/trial.h */
    double samples_per_s; /* of the job as it is, simulated as the remedies are */
    Advice *advice;
    Error failure; /* the ERROR_SYSTEM that ended the advice early, if any */
} Advisor;

/* attempt.c */
void remedy_set(const Advisor *advisor, Remedy *remedy, const char *format, ...) PRINTF_LIKE(3);
/* Leaves the whole plan to the search. */
void remedy_open_plan(const Advisor *advisor, Remedy *remedy);
/* Fills in the remedy's figures, and its label if it has none. False when the scenario would be refused, or
 * the work is spent. One that does not fit has only its plan and its memory. */
bool remedy_attempt(Advisor *advisor, Remedy *remedy);
/* Takes the work, or marks the advice incomplete and returns false. */
bool advisor_spend(Advisor *advisor, double work);
/* Runs `trial` in a scratch arena. An ERROR_SYSTEM is no verdict on the trial: it spends all the work. */
bool advisor_try(Advisor *advisor, ArenaWork *trial, void *context);
/* Unless it only repeats the plan of one that is kept. */
void advisor_keep(const Advisor *advisor, Remedy remedy);

void advise_faster(Advisor *advisor);
void advise_network(Advisor *advisor);
void advise_fitting(Advisor *advisor);
void advise_largest(Advisor *advisor);

#endif
