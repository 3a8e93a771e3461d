#include "analysis/fit/case_errors.h"

#include <string.h>

#include "analysis/studies/error_spread.h"

#define WORST_SHOWN 12

static void print_spread(FILE *report, ErrorSpread spread) {
    fprintf(report, "%10.1f%7.1f%7.1f", 100 * spread.median, 100 * spread.mean, 100 * spread.ninetieth);
}

/* `source` is NULL for all of them. */
static void print_row(Arena *arena, const CaseErrors *cases, const char *label, const char *source, bool core,
                      FILE *report) {
    RelativeErrors fitted = {0}, left_out = {0};
    for (int i = 0; i < cases->count; i++) {
        const CaseError *item = &cases->items[i];
        if (item->core == core && (!source || strcmp(item->source, source) == 0)) {
            ARRAY_PUSH(arena, &fitted, item->error);
            ARRAY_PUSH(arena, &left_out, item->left_out_error);
        }
    }
    if (fitted.count > 0) {
        fprintf(report, "%-26s%6d", label, fitted.count);
        print_spread(report, error_spread(arena, &fitted));
        if (core) {
            print_spread(report, error_spread(arena, &left_out));
        }
        fputc('\n', report);
    }
}

void case_errors_print(Arena *arena, const CaseErrors *cases, const char *title, FILE *report) {
    Strings sources = {0};
    RelativeErrors core_errors = {0};
    CaseErrors core = {0};
    for (int i = 0; i < cases->count; i++) {
        if (cases->items[i].core) {
            strings_add(arena, &sources, "%s", cases->items[i].source);
            ARRAY_PUSH(arena, &core_errors, cases->items[i].error);
            ARRAY_PUSH(arena, &core, cases->items[i]);
        }
    }
    fprintf(report, "%-32s%24s%24s\n", title, "fitted", "source left out");
    fprintf(report, "%-26s%6s%10s%7s%7s%10s%7s%7s\n", "error, %", "cases", "median", "mean", "90th", "median",
            "mean", "90th");
    for (int i = 0; i < sources.count; i++) {
        print_row(arena, cases, sources.items[i], sources.items[i], true, report);
    }
    print_row(arena, cases, "all core cases", NULL, true, report);
    print_row(arena, cases, "rough cases, not fitted", NULL, false, report);

    const size_t *order = errors_worst_first(arena, &core_errors);
    fputs("\nworst core cases\n", report);
    for (int i = 0; i < core.count && i < WORST_SHOWN; i++) {
        const CaseError *item = &core.items[order[i]];
        fprintf(report, "  %-24s%+6.0f%%  %s\n", item->id, 100 * item->error, item->label);
    }
}
