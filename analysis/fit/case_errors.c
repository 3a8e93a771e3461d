#include "analysis/fit/case_errors.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

#define WORST_SHOWN 10

static void print_spread(FILE *report, double *errors, int count) {
    gsl_sort(errors, 1, (size_t)count);
    fprintf(report, "%9.1f%7.1f", 100 * gsl_stats_median_from_sorted_data(errors, 1, (size_t)count),
            100 * gsl_stats_quantile_from_sorted_data(errors, 1, (size_t)count, 0.9));
}

/* `source` is NULL for all of them. */
static void print_row(Arena *arena, const CaseErrors *cases, const char *label, const char *source, bool core,
                      FILE *report) {
    double *fitted = ARENA_NEW(arena, double, cases->count);
    double *left_out = ARENA_NEW(arena, double, cases->count);
    int count = 0;
    for (int i = 0; i < cases->count; i++) {
        const CaseError *item = &cases->items[i];
        if (item->core == core && (!source || strcmp(item->source, source) == 0)) {
            fitted[count] = fabs(item->error);
            left_out[count++] = fabs(item->left_out_error);
        }
    }
    if (count > 0) {
        fprintf(report, "%-26s%6d", label, count);
        print_spread(report, fitted, count);
        if (core) {
            print_spread(report, left_out, count);
        }
        fputc('\n', report);
    }
}

void case_errors_print(Arena *arena, const CaseErrors *cases, const Notes *sources, FILE *report) {
    fprintf(report, "%-32s%16s%16s\n", "error of the time, %", "fitted", "source left out");
    fprintf(report, "%-26s%6s%9s%7s%9s%7s\n", "source", "cases", "median", "90th", "median", "90th");
    for (int i = 0; i < sources->count; i++) {
        print_row(arena, cases, sources->items[i], sources->items[i], true, report);
    }
    print_row(arena, cases, "all core cases", NULL, true, report);
    print_row(arena, cases, "rough cases, not fitted", NULL, false, report);

    size_t count = (size_t)cases->count;
    double *sizes = ARENA_NEW(arena, double, count);
    size_t *order = ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = cases->items[i].core ? -fabs(cases->items[i].error) : 1;
    }
    gsl_sort_index(order, sizes, 1, count);
    fputs("\nworst core cases\n", report);
    for (size_t i = 0; i < count && i < WORST_SHOWN && cases->items[order[i]].core; i++) {
        const CaseError *item = &cases->items[order[i]];
        fprintf(report, "%-20s%-16s%+6.0f%%  %s\n", item->id, item->source, 100 * item->error, item->label);
    }
}
