#include "analysis/studies/error_spread.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

static double *sizes_of(Arena *arena, const RelativeErrors *errors, double sign) {
    double *sizes = ARENA_NEW(arena, double, errors->count);
    for (int i = 0; i < errors->count; i++) {
        sizes[i] = sign * fabs(errors->items[i]);
    }
    return sizes;
}

ErrorSpread error_spread(Arena *arena, const RelativeErrors *errors) {
    size_t count = (size_t)errors->count;
    if (count == 0) {
        return (ErrorSpread){0, NAN, NAN, NAN, NAN, NAN};
    }
    double *sizes = sizes_of(arena, errors, 1);
    gsl_sort(sizes, 1, count);
    return (ErrorSpread){
        .count = errors->count,
        .median = gsl_stats_median_from_sorted_data(sizes, 1, count),
        .mean = gsl_stats_mean(sizes, 1, count),
        .ninetieth = sizes[9 * count / 10],
        .largest = sizes[count - 1],
        .bias = gsl_stats_median(arena_copy(arena, errors->items, count, sizeof(double)), 1, count)};
}

size_t *errors_worst_first(Arena *arena, const RelativeErrors *errors) {
    size_t *order = ARENA_NEW(arena, size_t, errors->count);
    gsl_sort_index(order, sizes_of(arena, errors, -1), 1, (size_t)errors->count);
    return order;
}
