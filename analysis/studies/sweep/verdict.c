#include "analysis/studies/sweep/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cost/prices.h"

/* A link with less traffic than this is not the limit, even when it is the busiest. */
#define BUSY_LINK 0.3

double row_gain(const SweepRow *row, const SweepRow *other) {
    return row->tokens_per_s > 0 && other->tokens_per_s > 0 ? row->tokens_per_s / other->tokens_per_s
                                                            : row->samples_per_s / other->samples_per_s;
}

double row_efficiency(const SweepRow *row, const SweepRow *other) {
    return row_gain(row, other) * other->gpus / row->gpus;
}

static Judge judge_of(const SweepAnswer *answer) {
    Judge judge = {0};
    for (int point = 0, points = grid_points(&answer->grid); point < points; point++) {
        const SweepRow *row = &answer->rows[point];
        judge.any_fits |= row->fits;
        judge.any_keeps_up |= row->fits && !*row->shortfall;
    }
    return judge;
}

static const SweepRow *first_admitted(const SweepAnswer *answer,
                                      bool (*precedes)(const SweepRow *row, const SweepRow *other)) {
    Judge judge = judge_of(answer);
    const SweepRow *first = NULL;
    for (int point = 0, points = grid_points(&answer->grid); point < points; point++) {
        const SweepRow *row = &answer->rows[point];
        first = judge_admits(&judge, row) && (!first || precedes(row, first)) ? row : first;
    }
    return first;
}

static bool is_faster(const SweepRow *row, const SweepRow *other) {
    return row_gain(row, other) > 1;
}

static bool is_smaller(const SweepRow *row, const SweepRow *other) {
    return row->gpus < other->gpus;
}

static bool is_nearer_to_fitting(const SweepRow *row, const SweepRow *other) {
    return row->memory_bytes / row->capacity_bytes < other->memory_bytes / other->capacity_bytes;
}

const SweepRow *sweep_fastest(const SweepAnswer *answer) {
    return first_admitted(answer, is_faster);
}

const SweepRow *scaling_baseline(const SweepAnswer *answer) {
    return first_admitted(answer, is_smaller);
}

typedef struct {
    double rank;
    const SweepRow *row;
} Ranked;

static int by_rank(const void *a, const void *b) {
    const Ranked *first = a, *second = b;
    return first->rank < second->rank ? -1 : first->rank > second->rank || first->row > second->row ? 1 : -1;
}

SweepRows rows_along(Arena *arena, const SweepAnswer *answer, int axis, int point) {
    const Grid *grid = &answer->grid;
    int count = grid->items[axis].values.count, stride = grid_stride(grid, axis);
    const SweepRow *start = &answer->rows[point - grid_index(grid, point, axis) * stride];
    Ranked *ranked = ARENA_NEW(arena, Ranked, count);
    for (int i = 0; i < count; i++) {
        ranked[i] = (Ranked){grid->items[axis].values.items[i].rank, start + (ptrdiff_t)i * stride};
    }
    qsort(ranked, (size_t)count, sizeof *ranked, by_rank);
    SweepRows rows = {0};
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(arena, &rows, ranked[i].row);
    }
    return rows;
}

double row_scaling(const SweepRow *row, const SweepRow *smallest) {
    return isnan(row->scaling_efficiency) ? row_efficiency(row, smallest) : row->scaling_efficiency;
}

const char *sample_unit(const SweepRow *row) {
    return strcmp(row->job_unit, row->kind->sample_unit) == 0 ? row->kind->sample_heading : row->job_unit;
}

const char *throughput_text(Arena *arena, const SweepRow *row) {
    bool text = row->tokens_per_s > 0;
    return arena_format(arena, "%s %s/s", figures_text(arena, text ? row->tokens_per_s : row->samples_per_s),
                        text ? "tokens" : sample_unit(row));
}

static double share_of(const SweepRow *row, int account) {
    return row->breakdown_s[account] / row->step_time_s;
}

const char *loss_text(Arena *arena, const SweepRow *row, const SweepRow *better, const char *name) {
    /* GPU time for the same work, with that of `better` as 1. */
    double cost = 1 / row_efficiency(row, better), largest = 0;
    int worst = ACCOUNT_COMPUTE;
    for (int account = 0; account < ACCOUNT_COUNT; account++) {
        double growth = cost * share_of(row, account) - share_of(better, account);
        worst = growth > largest ? account : worst;
        largest = fmax(growth, largest);
    }
    if (!(cost > 1 + VERDICT_TOLERANCE)) {
        return NULL;
    }
    if (worst == ACCOUNT_COMPUTE || worst == ACCOUNT_PROMPTS || worst == ACCOUNT_DECODING) {
        double longer = largest / share_of(better, worst);
        bool replanned = strcmp(row->plan, better->plan) != 0;
        return arena_format(
            arena, "a %s takes %s computing time %s at %s%s%s", row->tokens_per_s > 0 ? "token" : "sample",
            longer < 1 ? arena_format(arena, "%.0f%% more", 100 * longer)
                       : arena_format(arena, "%s× as much", figures_text(arena, 1 + longer)),
            longer < 1 ? "than" : "as", name, replanned ? "; its plan is " : "", replanned ? row->plan : "");
    }
    bool on_links = (worst >= ACCOUNT_TENSOR && worst <= ACCOUNT_PIPELINE) || worst == ACCOUNT_OFFLOAD;
    const char *link = on_links && row->busiest_link_use >= BUSY_LINK
                           ? arena_format(arena, "; the busiest link (%s) runs at %.0f%% of its capacity",
                                          link_kind_names[row->busiest_link], 100 * row->busiest_link_use)
                           : "";
    return arena_format(arena, "%.0f%% of %s goes to %s (%.0f%% at %s)%s", 100 * share_of(row, worst),
                        row->kind->step_noun ? "the time" : "each step", account_labels[worst],
                        100 * share_of(better, worst), name, link);
}

static void say_none_fits(Arena *arena, SweepAnswer *answer) {
    const SweepRow *nearest = first_admitted(answer, is_nearer_to_fitting);
    bool host = nearest->host_bytes > nearest->host_capacity_bytes;
    strings_add(
        arena, &answer->verdict,
        "Nothing here fits in memory. The nearest, %s, needs %s %s and has %s. The speeds below are what "
        "they would be if it fitted.",
        nearest->label, units_format_memory(arena, host ? nearest->host_bytes : nearest->memory_bytes),
        host ? "of RAM on each node" : "on each GPU",
        units_format_memory(arena, host ? nearest->host_capacity_bytes : nearest->capacity_bytes));
}

static bool mixes_text_and_images(const SweepAnswer *answer) {
    bool text = false, images = false;
    for (int point = 0, points = grid_points(&answer->grid); point < points; point++) {
        const SweepRow *row = &answer->rows[point];
        text = text || (row->done && row->tokens_per_s > 0);
        images = images || (row->done && !(row->tokens_per_s > 0));
    }
    return text && images;
}

const SweepRow *verdict_of(Arena *arena, SweepAnswer *answer) {
    Judge judge = judge_of(answer);
    judge.arena = arena;
    judge.answer = answer;
    int points = grid_points(&answer->grid);
    if (sweep_interrupted(answer)) {
        strings_add(arena, &answer->verdict, "Interrupted: what follows rests on the first %d of %d points.",
                    answer->finished, points);
    }
    if (!sweep_fastest(answer)) {
        if (answer->finished > 0) {
            strings_add(arena, &answer->verdict, "No point can run. At %s: %s.", answer->rows[0].label,
                        answer->rows[0].reason);
        }
        return NULL;
    }
    if (!judge.any_fits) {
        say_none_fits(arena, answer);
    }
    if (mixes_text_and_images(answer)) {
        strings_add(arena, &answer->verdict,
                    "Some points train on text and some on images, so their speeds do not compare.");
        return sweep_fastest(answer);
    }
    return answer->kind == SWEEP_KEYS ? verdict_of_keys(&judge) : verdict_of_scaling(&judge);
}
