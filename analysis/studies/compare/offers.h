/* What each cluster makes of all the workloads together, and which leads. */
#ifndef ANALYSIS_STUDIES_COMPARE_OFFERS_H
#define ANALYSIS_STUDIES_COMPARE_OFFERS_H

#include <math.h>

#include "analysis/cost/projection.h"
#include "analysis/studies/compare/workloads.h"
#include "analysis/studies/study.h"

#define NO_ROW (-1)

/* Each is INFINITY when there is none. */
typedef struct {
    double deadline_s, budget_usd;
} Limits;

#define NO_LIMITS ((Limits){INFINITY, INFINITY})

/* Shares of time give no amount of work, so the amount is what the fastest offer does in this time. */
#define MIX_REFERENCE_S (30 * DAY_S)

typedef enum {
    MEASURE_TIME,
    MEASURE_COST,  /* on the scenario's basis */
    MEASURE_OWNED, /* the cost when owned, which ranks prices that were quoted for buying */
    MEASURE_COUNT
} Measure;

static inline bool limits_any(Limits limits) {
    return isfinite(limits.deadline_s) || isfinite(limits.budget_usd);
}

/* A deadline asks for the cheapest that meets it, and a budget alone for the fastest within it. */
static inline Measure limits_goal(Limits limits) {
    return isfinite(limits.deadline_s) ? MEASURE_COST : MEASURE_TIME;
}

typedef struct {
    const char *label;
    const JobProjection *projection; /* NULL unless every workload has an answer and fits */
    const EconomicsSpec *economics;
    double most_time_missed;  /* by an unfinished plan search */
    bool falls_short;         /* it cannot keep up with a workload, as another offer can */
    bool is_leaders_kin;      /* the catalogue's leading card again, in another size or box: no rival */
    const StudyPoint *points; /* one for each workload */
    const Workloads *mix;     /* NULL for one job */
} Offer;

typedef ARRAY(Offer) Offers;

/* The best two offers by one measure, among those that keep the limits. */
typedef struct {
    int best, next;  /* or NO_ROW */
    double saving;   /* of the best, as a share of the next */
    double error;    /* of the ratio of their speeds */
    int rival;       /* the best of the offers that could really be ahead; NO_ROW when the lead is safe */
    bool unfinished; /* the rival's plan search makes it one, not the error */
} Lead;

static inline bool lead_is_close(const Lead *lead) {
    return lead->rival != NO_ROW;
}

/* `study` has a row for each cluster and workload, as workloads_scenarios orders them. Lengths add up; under
 * shares of time the speed is the weighted geometric mean, which ranks alike whichever offer sets the unit.
 */
Offers offers_of(Arena *arena, const Study *study, const Workloads *workloads);
/* The offer of a row that has one workload. */
Offer offer_of_point(const StudyPoint *point);

/* NAN when it is unknown. */
double offer_measure(const Offer *offer, Measure measure);
/* It keeps up, and keeps the limits. An unknown cost is within no budget. */
bool offer_qualifies(const Offer *offer, Limits limits);
/* The indices of those that qualify and whose measure is known, the best first. */
IntList offers_ranked(Arena *arena, const Offers *offers, Limits limits, Measure measure);
Lead offers_lead(Arena *arena, const Offers *offers, Limits limits, Measure measure);
/* How far the ratio of two offers' speeds may be off. */
double offers_error(const Offer *best, const Offer *other);
/* The factor on its price, or on its rent, at which an offer costs `usd`; 0 or less when none is low enough.
 */
double offer_matching_factor(const Offer *offer, Measure measure, double usd);

static inline CostBasis measure_basis(Measure measure, const EconomicsSpec *economics) {
    return measure == MEASURE_OWNED ? BASIS_OWNED : economics->basis;
}

#endif
