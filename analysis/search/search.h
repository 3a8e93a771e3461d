/* The plan search: lists the plans, drops those that cannot fit, and takes the rest in the order of an
 * estimate. Each is simulated unless a lower bound rules it out: first the estimate's, then a rehearsal's. */
#ifndef ANALYSIS_SEARCH_SEARCH_H
#define ANALYSIS_SEARCH_SEARCH_H

#include "analysis/run/result.h"
#include "analysis/search/candidate.h"
#include "scenarios/reader/scenario.h"

/* A search has finished when no plan can be faster than its own by more than this share of the step. */
#define SEARCH_TOLERANCE 0.0195

/* What is known of a job whose every plan is too slow to be of use. */
typedef struct {
    double least_s_per_sample; /* 0 unless that is so */
    Plan likeliest;
} TooSlow;

/* Starts as {0}. */
typedef struct {
    int threads;
    double
        most_s_per_sample; /* when the bounds put every plan above this, none is simulated; 0 for no limit */
    int keep;              /* how many plans are wanted; 0 for one */
    double effort;     /* a factor on its work; 0 for 1, and INFINITY to go on until the best are certain */
    bool only_fitting; /* when none fits, any small plan will do */
    bool least_memory_too;
    bool tries_tight;    /* it also looks among the plans that fit without the headroom */
    bool keeps_trials;   /* for search_trial */
    bool ignores_memory; /* of the hosts too */
    bool exhaustive;     /* simulates every plan and trusts no bound: the oracle for tests */
} SearchOptions;

typedef struct {
    ARRAY(Plan)
    plans; /* the fastest first; or, when none has the headroom, the one that needs least memory */
    ARRAY(const Result *) trials;
    bool fits;
    double samples_per_s;      /* of the first, in a trial; 0 when it needed none */
    double least_memory_bytes; /* that a plan needs of a GPU, with least_memory_too; otherwise 0 */
    int listed, simulated;
    double doubt; /* no plan that was passed over takes less than 1 - doubt of the first one's time */
    double work;
    TooSlow too_slow; /* there are then no plans */

    struct {
        Plan plan;
        double samples_per_s; /* 0 unless there is one that beats the first */
        double fullness;
    } tight;
} Search;

/* Whether the job leaves anything to choose. */
bool search_is_needed(const Job *job);
/* About what a search of it takes. */
double search_expected_work(Arena *arena, const Job *job);
/* With a micro-batch, `accumulation` says what the global batch is, and that then stays whatever the plan. */
void search_hold_batch(Job *job);
/* Fails with the reason when the job has no plan at all. */
bool search_plans(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error);
/* What simulating one of its plans gave, for result_from_trial; NULL when that was not kept. */
const Result *search_trial(const Search *search, int rank);
/* What a result says of it. */
Choice search_choice(const Search *search);
/* A copy of the scenario with one of the search's plans written out, and with what the search assumed. */
Scenario *search_scenario(Arena *arena, const Scenario *scenario, const Search *search, int rank);

#endif
