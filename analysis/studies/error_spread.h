/* How large a set of errors is. An error is predicted / measured - 1. */
#ifndef ANALYSIS_STUDIES_ERROR_SPREAD_H
#define ANALYSIS_STUDIES_ERROR_SPREAD_H

#include "sim/base/arena.h"

typedef ARRAY(double) RelativeErrors;

/* Each figure is NAN when there are no errors. */
typedef struct {
    int count;
    double median, mean, ninetieth, largest; /* of the sizes; nine in ten are no larger than `ninetieth` */
    double bias;                             /* the median with signs */
} ErrorSpread;

ErrorSpread error_spread(Arena *arena, const RelativeErrors *errors);
/* The indices of the errors, the largest in size first. */
size_t *errors_worst_first(Arena *arena, const RelativeErrors *errors);

#endif
