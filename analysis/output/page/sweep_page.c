#include "analysis/output/page/sweep_page.h"

#include "analysis/studies/sweep/verdict.h"

int sweep_page_focus(const SweepAnswer *answer) {
    const SweepRow *fastest = sweep_fastest(answer);
    return fastest ? fastest->point : 0;
}

typedef struct {
    int first, stride, count;
} KeptValues;

static void thin_axes(const Grid *grid, int focus, KeptValues *kept) {
    for (int axis = 0; axis < grid->count; axis++) {
        kept[axis] = (KeptValues){0, 1, grid->items[axis].values.count};
    }
    for (int points = grid_points(grid); points > PAGE_MOST_POINTS;) {
        int longest = 0;
        for (int axis = 1; axis < grid->count; axis++) {
            longest = kept[axis].count > kept[longest].count ? axis : longest;
        }
        KeptValues *values = &kept[longest];
        values->stride++;
        values->first = grid_index(grid, focus, longest) % values->stride;
        values->count = (grid->items[longest].values.count - 1 - values->first) / values->stride + 1;
        points = 1;
        for (int axis = 0; axis < grid->count; axis++) {
            points *= kept[axis].count;
        }
    }
}

json_t *sweep_page_json(const SweepAnswer *answer) {
    const Grid *grid = &answer->grid;
    KeptValues kept[SWEEP_LIMIT_AXES] = {0};
    thin_axes(grid, sweep_page_focus(answer), kept);
    json_t *document = sweep_header_json(answer), *rows = json_array();
    for (int axis = 0; axis < grid->count; axis++) {
        json_t *values = json_object_get(json_array_get(json_object_get(document, "axes"), axis), "values");
        for (int i = 0; i < grid->items[axis].values.count; i++) {
            if (i % kept[axis].stride != kept[axis].first) {
                json_array_set_new(values, i, json_null());
            }
        }
    }
    for (int i = 0; i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        bool shown = true;
        for (int axis = 0; axis < grid->count; axis++) {
            shown = shown && grid_index(grid, row->point, axis) % kept[axis].stride == kept[axis].first;
        }
        if (shown) {
            json_array_append_new(rows, row_json(row));
        }
    }
    json_object_set_new(document, "results", rows);
    return document;
}

bool sweep_page_rows(Arena *arena, const SweepAnswer *answer, int threads, Study *study, Error *error) {
    const SweepRow *fastest = sweep_fastest(answer), *slowest = fastest, *first = NULL, *last = NULL;
    for (int i = 0; fastest && i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        if (row->done && row->fits == fastest->fits) {
            slowest = row_gain(row, slowest) < 1 ? row : slowest;
            first = first ? first : row;
            last = row;
        }
    }
    const SweepRow *wanted[] = {fastest, slowest, first, last};
    SweepRow rows[COUNT_OF(wanted)];
    SweepAnswer few = {.rows = rows};
    for (int i = 0; i < COUNT_OF(wanted); i++) {
        bool is_new = wanted[i] != NULL;
        for (int earlier = 0; earlier < i; earlier++) {
            is_new = is_new && wanted[earlier] != wanted[i];
        }
        if (is_new) {
            rows[few.finished++] = *wanted[i];
        }
    }
    return sweep_replay(arena, &few, &(Workers){.threads = threads}, study, error);
}
