/* Robust nonlinear least squares over positive, bounded parameters.
 *
 * Residuals are meant to be log(predicted / measured), and parameters move in log space, so
 * everything is a relative error. GSL's error handler must be switched off by the program. */
#ifndef ANALYSIS_FIT_LEAST_SQUARES_H
#define ANALYSIS_FIT_LEAST_SQUARES_H

#include "sim/base/arena.h"

typedef struct {
    const char *name;
    double *value;           /* the start, then each trial, then the result */
    double minimum, maximum; /* 0 < minimum < maximum */
    double prior;            /* what it is pulled towards; 0 for its start */
    double pull;             /* adds the residual pull × log(value / prior); 0 for none */
    double sensitivity;      /* result: length of d residuals / d log value, less what others can mimic */
} FitParameter;

/* Fills all residuals from the parameters' present values. */
typedef bool FitResiduals(void *context, double *residuals, Error *error);

typedef struct {
    FitParameter *parameters;
    int parameter_count;
    FitResiduals *residuals;
    void *context;
    int residual_count;
    const double *weights; /* of each residual's loss; NULL for all 1 */
    double robust_scale;   /* residuals beyond this count linearly and not squared; 0 for plain squares */
    double step;    /* of the finite differences, relative; 0 for 1e-4. Raise it if the model is rough */
    int iterations; /* at most; 0 for 100. Each calls `residuals` once a parameter and a few times more */
} FitProblem;

typedef struct {
    double loss_before, loss_after; /* weighted sums, with the pulls */
    int iterations;
    bool converged;
} FitOutcome;

/* Leaves the best values found in the parameters. `outcome` may be NULL. */
bool least_squares_solve(Arena *arena, const FitProblem *problem, FitOutcome *outcome, Error *error);

/* How many independent combinations of the parameters the data alone determine, at the present
 * values: the singular values of d residuals / d log values that exceed `threshold`. With residuals
 * of noise s, such a combination is known to s / threshold or better. Also sets each `sensitivity`. */
bool least_squares_determined(Arena *arena, const FitProblem *problem, double threshold, int *count,
                              Error *error);

#endif
