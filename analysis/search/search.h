/* The plan search: lists the plans, drops those that cannot fit, orders the rest by an estimate, and
 * simulates them until lower bounds rule out all the others or its work is spent. */
#ifndef ANALYSIS_SEARCH_SEARCH_H
#define ANALYSIS_SEARCH_SEARCH_H

#include "analysis/run/result.h"
#include "analysis/search/candidate.h"
#include "scenarios/reader/scenario.h"

/* A search has finished when no plan can be faster than its own by more than this share of the step. */
#define SEARCH_TOLERANCE 0.0195
/* In the units of trial.h: about a twentieth of a second. */
#define SEARCH_USUAL_WORK 4e5

/* Starts as {0}. */
typedef struct {
    int threads;
    int keep;          /* how many plans are wanted; 0 for one */
    double most_work;  /* 0 for the usual; INFINITY to go on until the best are certain */
    bool only_fitting; /* when none fits, any small plan will do */
    bool least_memory_too;
    bool exhaustive; /* simulates every plan and trusts no bound: the oracle for tests */
} SearchOptions;

typedef struct {
    ARRAY(Plan) plans; /* the fastest first; or, when none fits, the one that needs least memory */
    bool fits;
    double samples_per_s;      /* of the first, in a trial; 0 when it needed none */
    double least_memory_bytes; /* that a plan needs of a GPU, with least_memory_too; otherwise 0 */
    int listed, simulated;
    double doubt; /* no plan that was passed over takes less than 1 - doubt of the first one's time */
    double work;
} Search;

/* Whether the job leaves anything to choose. */
bool search_is_needed(const Job *job);
/* About what a search of it takes. */
double search_expected_work(Arena *arena, const Job *job);
/* With a micro-batch, `accumulation` says what the global batch is, and that then stays whatever the plan. */
void search_hold_batch(Job *job);
/* Fails with the reason when the job has no plan at all. */
bool search_plans(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error);
/* What a result says of it. */
Choice search_choice(const Search *search);
/* A copy of the scenario with one of the search's plans written out, and with what the search assumed. */
Scenario *search_scenario(Arena *arena, const Scenario *scenario, const Search *search, int rank);

#endif
