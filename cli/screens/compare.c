#include "cli/screens/compare.h"

#include <string.h>

#include "analysis/studies/compare/verdict.h"
#include "cli/screens/projection.h"
#include "cli/screens/result.h"
#include "cli/screens/study.h"
#include "cli/text/table.h"
#include "models/parallel/plan.h"

/* With no more rows than this, the assumptions describe each. */
#define FEW_ROWS 3

/* The data degree is the GPUs that the others leave, so a narrow column can do without it. */
static const char *plan_cell(Arena *arena, const StudyPoint *point, Limits limits) {
    const JobProjection *projection = point->result->projection;
    const char *plan = plan_text_without_data(arena, &point->result->scenario.job);
    const char *fault = !point_fits(point)                         ? "does not fit"
                        : projection->time_s > limits.deadline_s   ? "too slow"
                        : projection->cost_usd > limits.budget_usd ? "over budget"
                                                                   : NULL;
    return fault ? fault : plan;
}

static void print_speeds(Arena *arena, const Comparison *comparison, const Result *leader) {
    static const char *const cost_headings[BASIS_COUNT] = {"rent", "reserved", "spot", "owned", "purchase"};
    TimeUnit unit = time_unit_for(leader->projection->time_s);
    const char *headings[] = {"memory",
                              rate_heading(leader),
                              arena_format(arena, "%s (range)", unit.name),
                              "scaling",
                              "kW",
                              cost_headings[comparison->basis]};
    Table table = {.wraps_last = true};
    table_column(arena, &table, ALIGN_LEFT, "");
    for (int i = 0; i < COUNT_OF(headings); i++) {
        table_column(arena, &table, ALIGN_RIGHT, headings[i]);
    }
    table_column(arena, &table, ALIGN_LEFT, "best plan");
    for (int row = 0; row < comparison->study.count; row++) {
        const StudyPoint *point = &comparison->study.items[row];
        const Result *result = point->result;
        if (!result) {
            continue;
        }
        const JobProjection *projection = result->projection;
        const char *cells[] = {
            figures_text(arena, result_rate(result)),
            time_range_text(arena, projection, unit),
            isnan(result->scaling_efficiency)
                ? "-"
                : arena_format(arena, "%.0f%%", 100 * result->scaling_efficiency),
            isnan(projection->power.mean_w) ? "unknown" : rough_text(arena, projection->power.mean_w / 1000),
            dollars_text(arena, projection->cost_usd),
        };
        table_cell(arena, &table, point->label);
        table_format(arena, &table, "%.0f/%.0f GiB", result->memory.total_bytes / GIB,
                     result->memory.capacity_bytes / GIB);
        for (int i = 0; i < COUNT_OF(cells); i++) {
            table_cell(arena, &table, point_fits(point) ? cells[i] : "-");
        }
        table_cell(arena, &table, plan_cell(arena, point, comparison->limits));
    }
    putchar('\n');
    table_print(arena, &table);
}

static void print_money(Arena *arena, const Study *study, bool with_goodput) {
    static const char *const headings[] = {"rent an hour", "price", "job if owned", "owning wins above",
                                           "kWh"};
    Table table = {0};
    table_column(arena, &table, ALIGN_LEFT, "");
    for (int i = 0; i < COUNT_OF(headings) + with_goodput; i++) {
        table_column(arena, &table, ALIGN_RIGHT, i < COUNT_OF(headings) ? headings[i] : "goodput");
    }
    for (int row = 0; row < study->count; row++) {
        if (!point_fits(&study->items[row])) {
            continue;
        }
        const JobProjection *projection = study->items[row].result->projection;
        table_cell(arena, &table, study->items[row].label);
        table_cell(arena, &table, dollars_text(arena, projection->prices.rent_usd_per_h));
        table_cell(arena, &table, dollars_text(arena, projection->prices.price_usd));
        table_cell(arena, &table, dollars_text(arena, projection->costs.job_usd[BASIS_OWNED]));
        table_format(arena, &table, "%s%s", break_even_text(arena, &projection->costs),
                     projection->costs.break_even <= 1 ? " use" : "");
        table_cell(arena, &table,
                   isnan(projection->energy_kwh) ? "unknown" : figures_text(arena, projection->energy_kwh));
        if (with_goodput) {
            table_format(arena, &table, "%.1f%%", 100 * projection->goodput.goodput);
        }
    }
    if (table.cells.count > 0) {
        putchar('\n');
        table_print(arena, &table);
    }
}

static void add_prices(Arena *arena, const Comparison *comparison, const StudyPoint *point,
                       Notes *assumptions) {
    const Prices *prices = &point->result->projection->prices;
    bool rents = basis_is_rent(comparison->basis);
    if (comparison->of_catalogue) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "economics", "%s: %s.", rents ? "Hourly rent" : "Price",
                  rents ? prices->rent_source : prices->price_source);
    } else {
        notes_add(arena, assumptions, NOTE_ASSUMED, "economics", "Hourly rent: %s. Price: %s.",
                  prices->rent_source, prices->price_source);
    }
}

/* Of many rows, only those that the verdict names are described; of a catalogue's, only the first. */
static bool is_described(const Comparison *comparison, int row) {
    const Lead *leads = comparison->leads;
    if (comparison->of_catalogue) {
        return row == 0;
    }
    return comparison->study.count <= FEW_ROWS || leads[MEASURE_TIME].best == NO_ROW ||
           row == leads[MEASURE_TIME].best || row == leads[MEASURE_TIME].next ||
           row == leads[MEASURE_COST].best;
}

Caveats comparison_caveats(Arena *arena, const Comparison *comparison) {
    const Study *study = &comparison->study;
    Study described = {0};
    Notes assumptions = {0};
    notes_extend(arena, &assumptions, &comparison->assumptions);
    for (int row = 0; row < study->count; row++) {
        const StudyPoint *point = &study->items[row];
        if (is_described(comparison, row)) {
            ARRAY_PUSH(arena, &described, *point);
        }
        if (point_fits(point) && (row == 0 || !comparison->of_catalogue)) {
            notes_add(arena, &assumptions, NOTE_ASSUMED, "software", "%s",
                      software_sentence(arena, point->result));
            range_assumptions(arena, &point->result->projection->range, point->label, &assumptions);
        }
    }
    for (int row = 0; row < study->count; row++) {
        if (point_fits(&study->items[row]) && (comparison->of_catalogue || is_described(comparison, row))) {
            add_prices(arena, comparison, &study->items[row], &assumptions);
        }
    }
    for (int row = 0; row < study->count; row++) {
        if (point_fits(&study->items[row])) {
            terms_assumptions(arena, study->items[row].result, &assumptions);
        }
    }
    if (described.count < study->count && !comparison->of_catalogue) {
        notes_add(arena, &assumptions, NOTE_REMARK, "",
                  "--json has the hardware and the prices of the other rows.");
    }
    Caveats caveats = study_caveats(arena, &described, &assumptions);
    for (int row = 0; row < study->count && !comparison->of_catalogue; row++) {
        const Result *result = study->items[row].result;
        notes_extend(arena, &caveats.notes, result ? &result->scenario.notes : NULL);
    }
    return caveats;
}

void print_comparison(Arena *arena, const Comparison *comparison) {
    const Study *study = &comparison->study;
    Strings verdict = comparison_verdict(arena, comparison);
    for (int i = 0; i < verdict.count; i++) {
        print_paragraph(arena, i == 0 ? STYLE_BOLD : STYLE_PLAIN, "", "%s", verdict.items[i]);
    }
    bool with_goodput = false;
    for (int row = 0; row < study->count; row++) {
        with_goodput |= study->items[row].result && study->items[row].scenario->reliability.enabled;
    }
    const Result *leader = study_leading_result(study);
    if (leader) {
        print_speeds(arena, comparison, leader);
        print_money(arena, study, with_goodput);
        putchar('\n');
    }
    Strings remarks = comparison_remarks(arena, comparison);
    for (int i = 0; i < remarks.count; i++) {
        print_paragraph(arena, STYLE_PLAIN, "", "%s", remarks.items[i]);
    }
    print_unanswered(arena, study);
    print_caveats(arena, comparison_caveats(arena, comparison));
}
