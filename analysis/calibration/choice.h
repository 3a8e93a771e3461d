/* Which constants the readings call for, and can determine.
 *
 * Near the present values each prediction is a power law of the constants. That model is cheap, so every
 * small set of constants is fitted to it. The set wins whose loss is least once each constant has paid a fee,
 * and another for each step away from the catalogue's value. */
#ifndef ANALYSIS_CALIBRATION_CHOICE_H
#define ANALYSIS_CALIBRATION_CHOICE_H

#include "analysis/calibration/constants.h"

#define CHOICE_LIMIT_CONSTANTS 16
/* A constant is determined when the readings' noise leaves it no less certain than this. */
#define LARGEST_UNCERTAINTY 0.2

typedef unsigned ConstantSet; /* a bit for each candidate */

/* How each reading's logarithm follows one constant. A constant that hardly matters at its present value,
 * like a link that is not yet the limit, is measured at an anchor far from it, and has no effect on the way
 * there until the law sets in. */
typedef struct {
    double anchor;
    double *offsets;   /* at the anchor; NULL when that is the present value */
    double *exponents; /* d log predicted / d log constant, at the anchor */
} PowerLaw;

typedef struct {
    Constant *candidates[CHOICE_LIMIT_CONSTANTS];
    int candidate_count, reading_count;
    bool named;        /* all of the candidates are fitted, with no fee and hardly any pull */
    double noise;      /* of one reading, relative */
    double *residuals; /* log(predicted / measured) at the candidates' present values */
    PowerLaw of[CHOICE_LIMIT_CONSTANTS];
} PowerLaws;

typedef struct {
    ConstantSet set;
    double values[CHOICE_LIMIT_CONSTANTS];
    double loss;
} Choice;

/* The most constants that are chosen for these readings. */
int choice_most(const PowerLaws *laws);
/* The best set within `allowed`, its loss, and a value for each candidate: its start, if it is not in the
 * set. */
bool choice_best(const PowerLaws *laws, ConstantSet allowed, Choice *best, Error *error);
double choice_loss(const PowerLaws *laws, ConstantSet set, const double *values, const double *residuals);
/* For each member, how far noise of 1 in the readings moves it when the whole set is fitted. */
bool choice_spreads(Arena *arena, const PowerLaws *laws, ConstantSet set, double *spreads, Error *error);
/* The member that is least certain, if it is not determined; otherwise -1. */
int choice_undetermined(const PowerLaws *laws, ConstantSet set, const double *spreads);

#endif
