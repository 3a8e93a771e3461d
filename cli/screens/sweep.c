#include "cli/screens/sweep.h"

/* The answer of `sweep`, `scale` or `merge` on the screen. */
#include <math.h>
#include <string.h>

#include "analysis/cost/prices.h"
#include "analysis/studies/sweep/verdict.h"
#include "cli/screens/result.h"
#include "cli/text/table.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

/* Past this many rows the verdict has scrolled away, so it is repeated. */
#define SCREEN_ROWS 40
#define MOST_REASONS 20
#define MOST_LABELS 3
/* Plans that overrun the screen by more are listed beneath the table instead of wrapped. */
#define MOST_WRAPPED_COLUMNS 15

typedef struct {
    const SweepAnswer *answer;
    const SweepRow *reference; /* what the others are set against; NULL in a shard */
    const SweepRow *first;     /* that is done */
    Strings shared_plan;       /* the parts that all their plans have */
    bool tokens, any_tokens;   /* whether all the rows count tokens, and whether one does */
    bool models_differ, clusters_differ, plans_differ, batches_differ;
    bool any_unfinished;         /* a plan search */
    Strings *listed_plans;       /* when the table has no room for them, and gives their numbers; or NULL */
    bool whole_job, jobs_differ; /* whether time and cost are shown, and whether on one footing */
} Layout;

/* The parts of a plan, between its commas, that are among `others`; or those that are not. */
static Strings plan_parts(Arena *arena, const char *plan, const Strings *others, bool among) {
    Strings parts = {0};
    while (*plan) {
        size_t length = strcspn(plan, ",");
        const char *part = arena_format(arena, "%.*s", (int)length, plan);
        if (strings_hold(others, part) == among) {
            ARRAY_PUSH(arena, &parts, part);
        }
        plan += length + strspn(plan + length, ", ");
    }
    return parts;
}

static Layout layout_of(Arena *arena, const SweepAnswer *answer) {
    Layout layout = {.answer = answer, .tokens = true};
    if (!answer->shard.count) {
        layout.reference = answer->kind == SWEEP_KEYS ? sweep_fastest(answer) : scaling_baseline(answer);
    }
    for (int i = 0; i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        if (row->done) {
            if (!layout.first || strcmp(row->plan, layout.first->plan) != 0) {
                layout.shared_plan = plan_parts(arena, row->plan, &layout.shared_plan, layout.first != NULL);
            }
            layout.first = layout.first ? layout.first : row;
            layout.tokens = layout.tokens && row->tokens_per_s > 0;
            layout.any_tokens = layout.any_tokens || row->tokens_per_s > 0;
            layout.models_differ = layout.models_differ || strcmp(row->model, layout.first->model) != 0;
            layout.clusters_differ =
                layout.clusters_differ || strcmp(row->cluster, layout.first->cluster) != 0;
            layout.whole_job = (layout.whole_job || row->length_stated) && !row->kind->priced_by_the_token;
            layout.jobs_differ = layout.jobs_differ || row->job_amount != layout.first->job_amount ||
                                 strcmp(row->cost_basis, layout.first->cost_basis) != 0;
            layout.any_unfinished |= row->most_time_missed > 0;
            layout.plans_differ = layout.plans_differ || strcmp(row->plan, layout.first->plan) != 0;
            layout.batches_differ =
                layout.batches_differ || fabs(row->global_batch - layout.first->global_batch) > 0;
        }
    }
    for (int a = 0; a < answer->grid.count; a++) {
        const char *key = answer->grid.items[a].keys.items[0];
        layout.whole_job =
            (layout.whole_job || key_is_within(key, "economics") || key_is_within(key, "reliability"));
    }
    return layout;
}

/* The end of the key, unless another axis ends alike. */
static const char *heading_of(Arena *arena, const Grid *grid, int axis) {
    const Strings *keys = &grid->items[axis].keys;
    const char *heading = "";
    for (int k = 0; k < keys->count; k++) {
        const char *part = key_last_part(keys->items[k]);
        for (int a = 0; a < grid->count; a++) {
            bool alike = a != axis && strcmp(key_last_part(grid->items[a].keys.items[0]), part) == 0;
            part = alike ? keys->items[k] : part;
        }
        heading = arena_format(arena, "%s%s%s", heading, k ? ", " : "", part);
    }
    return heading;
}

/* Both add a cell or, without a row, its heading. */
static void add(Arena *arena, Table *table, const SweepRow *row, Alignment alignment, const char *heading,
                const char *cell) {
    if (row) {
        table_cell(arena, table, cell);
    } else {
        table_column(arena, table, alignment, heading);
    }
}

static void add_figure(Arena *arena, Table *table, const SweepRow *row, const char *heading,
                       const char *cell) {
    add(arena, table, row, ALIGN_RIGHT, heading, row && row->done ? cell : "-");
}

static const char *memory_text(Arena *arena, const SweepRow *row) {
    bool host = row->host_bytes > row->host_capacity_bytes;
    double used = host ? row->host_bytes : row->memory_bytes;
    double capacity = host ? row->host_capacity_bytes : row->capacity_bytes;
    return arena_format(arena, "%s%s%s", memory_use_text(arena, used, capacity), host ? " RAM" : "",
                        row->fits ? "" : " over");
}

static const char *plan_cell(Arena *arena, const Layout *layout, const SweepRow *row) {
    const char *plan = text_joined(arena, plan_parts(arena, row->plan, &layout->shared_plan, false));
    if (!layout->listed_plans || !*plan) {
        return plan;
    }
    strings_add(arena, layout->listed_plans, "%s", plan);
    int index = 0;
    while (strcmp(layout->listed_plans->items[index], plan) != 0) {
        index++;
    }
    return arena_format(arena, "%d", index + 1);
}

/* The time of a step, or else the figures of the rows' own kind of job. */
static void add_pace(Arena *arena, const Layout *layout, const SweepRow *row, Table *table) {
    const SweepRow *done = row && row->done ? row : NULL;
    const SweepRow *first = layout->first;
    if (!first || !first->kind->step_noun) {
        add_figure(arena, table, row, "step",
                   done ? units_format(arena, done->step_time_s, UNIT_SECONDS) : "");
    }
    for (int i = 0; first && i < first->figure_headings.count; i++) {
        const char *heading = first->figure_headings.items[i];
        int at = done ? names_find(heading, done->figure_headings.items, done->figure_headings.count) : -1;
        add_figure(arena, table, row, heading, at < 0 ? "" : done->figure_texts.items[at]);
    }
}

static void add_row(Arena *arena, const Layout *layout, const SweepRow *row, Table *table) {
    const SweepAnswer *answer = layout->answer;
    const SweepRow *done = row && row->done ? row : NULL, *reference = layout->reference;
    bool scaling = answer->kind != SWEEP_KEYS;
    for (int a = 0; a < answer->grid.count; a++) {
        const Axis *axis = &answer->grid.items[a];
        bool numbers = axis->keys.count == 1 && !isnan(axis->values.items[0].rank) &&
                       strchr("0123456789", axis->values.items[0].label[0]);
        add(arena, table, row, scaling || numbers ? ALIGN_RIGHT : ALIGN_LEFT,
            scaling ? "GPUs"
            : row   ? ""
                    : heading_of(arena, &answer->grid, a),
            row ? grid_value(&answer->grid, row->point, a)->label : "");
    }
    if (scaling) {
        add_figure(arena, table, row, "nodes", done ? arena_format(arena, "%.0f", done->nodes) : "");
    }
    add_figure(arena, table, row,
               layout->tokens ? "tokens/s"
                              : arena_format(arena, "%s/s",
                                             layout->first && !layout->any_tokens ? sample_unit(layout->first)
                                                                                  : "samples"),
               done ? figures_text(arena, layout->tokens ? done->tokens_per_s : done->samples_per_s) : "");
    bool compared =
        done && reference && (done->fits || !reference->fits) && (!*done->shortfall || *reference->shortfall);
    if (reference && scaling) {
        add_figure(arena, table, row, "speed-up",
                   compared ? arena_format(arena, "%s×", figures_text(arena, row_gain(done, reference)))
                            : "-");
    }
    if (reference) {
        add_figure(
            arena, table, row, scaling ? "efficiency" : "of best",
            compared && !(scaling && done->paced)
                ? arena_format(arena, "%.0f%%", 100 * (scaling ? row_scaling : row_gain)(done, reference))
                : "-");
    }
    if (scaling && layout->batches_differ) {
        add_figure(arena, table, row, "batch", done ? arena_format(arena, "%.0f", done->global_batch) : "");
    }
    add_pace(arena, layout, row, table);
    if (layout->first && layout->first->kind->priced_by_the_token) {
        add_figure(arena, table, row, "a million",
                   done ? money_text(arena, done->currency, 1e6 * done->job_cost_usd / done->job_amount)
                        : "");
    }
    if (layout->whole_job) {
        add_figure(arena, table, row, "job", done ? units_format(arena, done->job_time_s, UNIT_SECONDS) : "");
        add_figure(arena, table, row, "cost",
                   done ? money_text(arena, done->currency, done->job_cost_usd) : "");
    }
    add(arena, table, row, ALIGN_RIGHT, "memory GiB",
        !done              ? "impossible"
        : *done->shortfall ? done->shortfall
                           : memory_text(arena, done));
    if (layout->any_unfinished) {
        add_figure(arena, table, row, "search unfinished by",
                   done && done->most_time_missed > 0
                       ? arena_format(arena, "%.0f%%", 100 * done->most_time_missed)
                       : "");
    }
    if (layout->plans_differ) {
        add(arena, table, row, ALIGN_LEFT, "plan", done ? plan_cell(arena, layout, done) : "");
    }
}

/* What all the rows have in common. */
static void print_title(Arena *arena, const Layout *layout) {
    const char *name = layout->answer->name;
    const char *model = layout->first && !layout->models_differ ? layout->first->model : NULL;
    const char *cluster = layout->first && !layout->clusters_differ ? layout->first->cluster : NULL;
    const char *job = model && cluster ? arena_format(arena, "%s on %s", model, cluster)
                      : model          ? model
                                       : cluster;
    putchar('\n');
    if (name || job) {
        print_paragraph(arena, STYLE_BOLD, "", "%s",
                        name && job ? arena_format(arena, "%s (%s)", name, job)
                        : name      ? name
                                    : job);
    }
}

static Table table_of(Arena *arena, const Layout *layout) {
    Table table = {.indent = 2};
    add_row(arena, layout, NULL, &table);
    for (int i = 0; i < layout->answer->finished; i++) {
        add_row(arena, layout, sweep_row(layout->answer, i), &table);
    }
    return table;
}

static void print_table(Arena *arena, const SweepAnswer *answer) {
    Layout layout = layout_of(arena, answer);
    Table table = table_of(arena, &layout);
    Strings plans = {0};
    if (layout.plans_differ && table_width(arena, &table) > SCREEN_COLUMNS + MOST_WRAPPED_COLUMNS) {
        layout.listed_plans = &plans;
        table = table_of(arena, &layout);
    }
    bool over = false;
    for (int i = 0; i < answer->finished; i++) {
        over = over || (sweep_row(answer, i)->done && !sweep_row(answer, i)->fits);
    }
    print_title(arena, &layout);
    table_print(arena, &table);
    for (int i = 0; i < plans.count; i++) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "Plan %d: %s.", i + 1, plans.items[i]);
    }
    if (layout.shared_plan.count > 0) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "%s: %s.",
                        layout.plans_differ ? "Every plan also has" : "Plan on every row",
                        text_joined(arena, layout.shared_plan));
    }
    if (layout.first && layout.whole_job) {
        const SweepRow *row = layout.first;
        print_paragraph(arena, STYLE_PLAIN, "  ",
                        "Job and cost are for %s; 'rigsim run' gives their range and the prices.",
                        layout.jobs_differ ? "each row's own length and cost basis"
                                           : arena_format(arena, "%s %s, on the %s basis",
                                                          units_format(arena, row->job_amount, UNIT_NONE),
                                                          row->job_unit, row->cost_basis));
    }
    if (over) {
        print_paragraph(
            arena, STYLE_PLAIN, "  ",
            "A row marked 'over' does not fit in memory; its speed is what it would be if it did.");
    }
}

/* Each reason once, with the points that share it. */
static void print_reasons(Arena *arena, const SweepAnswer *answer) {
    Strings reasons = {0}, lines = {0};
    for (int i = 0; i < answer->finished && reasons.count <= MOST_REASONS; i++) {
        if (!sweep_row(answer, i)->done) {
            strings_add(arena, &reasons, "%s", sweep_row(answer, i)->reason);
        }
    }
    for (int r = 0; r < reasons.count && r < MOST_REASONS; r++) {
        const char *labels = "";
        int count = 0;
        for (int i = 0; i < answer->finished; i++) {
            const SweepRow *row = sweep_row(answer, i);
            if (!row->done && strcmp(row->reason, reasons.items[r]) == 0 && ++count <= MOST_LABELS) {
                labels = arena_format(arena, "%s%s%s", labels, count > 1 ? "; " : "", row->label);
            }
        }
        strings_add(arena, &lines, "%s%s: %s", labels,
                    count > MOST_LABELS ? arena_format(arena, " and %d more", count - MOST_LABELS) : "",
                    reasons.items[r]);
    }
    if (reasons.count > MOST_REASONS) {
        strings_add(arena, &lines, "--csv has the reasons of the others.");
    }
    print_list(arena, "Impossible", &lines);
}

static void print_sentences(Arena *arena, const Strings *verdict) {
    for (int i = 0; i < verdict->count; i++) {
        print_paragraph(arena, i == 0 ? STYLE_BOLD : STYLE_PLAIN, verdict->count > 1 ? "- " : "", "%s",
                        verdict->items[i]);
    }
}

void print_sweep(Arena *arena, const SweepAnswer *answer, bool details) {
    if (answer->shard.count) {
        print_paragraph(arena, STYLE_BOLD, "",
                        "Shard %d/%d: %d of the %d points. The verdict needs them all.", answer->shard.number,
                        answer->shard.count, answer->finished, grid_points(&answer->grid));
    }
    print_sentences(arena, &answer->verdict);
    if (answer->finished > 0) {
        print_table(arena, answer);
    }
    print_reasons(arena, answer);
    print_caveats(arena, (Caveats){answer->assumptions, answer->notes}, details);
    if (answer->finished > SCREEN_ROWS) {
        putchar('\n');
        print_sentences(arena, &answer->verdict);
    }
}
