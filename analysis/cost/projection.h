/* From one simulated step to the whole job: days, failures, energy and money. */
#ifndef ANALYSIS_COST_PROJECTION_H
#define ANALYSIS_COST_PROJECTION_H

#include "analysis/cost/failures.h"
#include "analysis/cost/power.h"
#include "analysis/cost/prices.h"
#include "analysis/cost/range.h"

#define HOUR_S 3600.0
#define DAY_S (24 * HOUR_S)
#define YEAR_S (365.25 * DAY_S)

/* The job's length, or else a billion tokens, a million images or a million environment steps. */
typedef struct {
    bool stated;
    double amount;
    const char *unit; /* "tokens" */
    double samples;   /* sequences, images or environment steps */
} Work;

/* An unknown figure is NAN. */
typedef struct {
    double job_usd[BASIS_COUNT];
    double electricity_usd; /* of the job */
    double ownership_usd;   /* over the machine's life, at its utilisation */
    double break_even;      /* the utilisation above which owning beats on-demand rent; above 1 for never */
} Costs;

struct JobProjection {
    Work work;
    double steps;
    double time_s, time_low_s, time_high_s;
    Range range;
    FailureModel failure_model;
    Goodput goodput; /* 1, with no losses, unless reliability is enabled */
    Power power;
    double energy_kwh; /* at the building's meter */
    Prices prices;
    Costs costs;
    double cost_usd, cost_low_usd, cost_high_usd; /* on the scenario's basis */
};

/* `job` has its global batch, unless its length is not in steps. */
Work work_of(const Job *job);
/* For people: "10B tokens", "a billion tokens". */
const char *work_text(Arena *arena, Work work);
/* Tokens, images or environment steps a second, and the heading of a column of them: "images/s". */
double result_rate(const Result *result);
const char *rate_heading(const Result *result);
/* What `time_s` on the cluster costs while the building draws `facility_w` for it. */
Costs costs_of(const EconomicsSpec *economics, const Prices *prices, double facility_w, double time_s);
/* Sets its energy and costs, from its times, power and prices. */
void projection_add_money(const EconomicsSpec *economics, JobProjection *projection);
/* Sets `result->projection`. It is bad input when failures keep the job from advancing. */
bool result_add_projection(Arena *arena, Result *result, Error *error);

#endif
