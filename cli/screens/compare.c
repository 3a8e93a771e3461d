#include "cli/screens/compare.h"

#include "analysis/report/kind_report.h"
#include "analysis/report/result_verdict.h"
#include "analysis/studies/compare/verdict.h"
#include "cli/screens/projection.h"
#include "cli/screens/result.h"
#include "cli/screens/study.h"
#include "cli/text/table.h"
#include "models/parallel/plan.h"

/* With no more rows than this, the assumptions describe each. */
#define FEW_ROWS 3
#define MOST_WORKLOAD_COLUMNS 4

/* The data degree is the GPUs that the others leave, so a narrow column can do without it. */
static const char *plan_cell(Arena *arena, const StudyPoint *point, Limits limits) {
    const JobProjection *projection = point->result->projection;
    const char *plan = plan_text_without_data(arena, &point->result->scenario.job);
    const char *fault = !point_fits(point)                         ? "does not fit"
                        : projection->time_s > limits.deadline_s   ? "too slow"
                        : projection->cost_usd > limits.budget_usd ? "over budget"
                                                                   : result_shortfall(point->result);
    return fault ? fault
                 : arena_format(arena, "%s%s%s", plan, point->result->tight ? " (tight)" : "",
                                point->result->choice.unfinished ? " (search unfinished)" : "");
}

static const char *cost_heading(const Comparison *comparison) {
    static const char *const headings[BASIS_COUNT] = {"rent", "reserved", "spot", "owned", "purchase"};
    return headings[comparison->money == MEASURE_OWNED ? BASIS_OWNED : comparison->basis];
}

static void add_columns(Arena *arena, Table *table, const char *const *headings, int count) {
    table_column(arena, table, ALIGN_LEFT, "");
    for (int i = 0; i < count; i++) {
        table_column(arena, table, ALIGN_RIGHT, headings[i]);
    }
}

static void print_speeds(Arena *arena, const Comparison *comparison, const Result *leader) {
    TimeUnit unit = time_unit_for(leader->projection->time_s);
    bool mix = workloads_are_mix(&comparison->workloads);
    bool serves = leader->scenario.job.kind->priced_by_the_token;
    const char *headings[] = {"GiB", mix ? "a second" : rate_heading(leader),
                              serves ? "an hour" : arena_format(arena, "%s (range)", unit.name),
                              serves && comparison->basis != BASIS_PURCHASE
                                  ? arena_format(arena, "%s, a million", cost_heading(comparison))
                                  : cost_heading(comparison),
                              "price"};
    int count = mix ? 2 : COUNT_OF(headings) - (comparison->basis == BASIS_PURCHASE);
    Table table = {.wraps_last = true};
    add_columns(arena, &table, headings, count);
    table_column(arena, &table, ALIGN_LEFT, "best plan");
    for (int row = 0; row < comparison->study.count; row++) {
        const StudyPoint *point = &comparison->study.items[row];
        const Result *result = point->result;
        if (!result) {
            continue;
        }
        const char *cells[] = {
            memory_use_text(arena, result_used_bytes(result), result->memory.capacity_bytes),
            arena_format(arena, "%s%s%s", figures_text(arena, result_rate(result)), mix ? " " : "",
                         mix ? result->projection->work.unit : ""),
            serves ? money_text(arena, comparison->currency, result->projection->prices.rent_usd_per_h)
                   : time_range_text(arena, result->projection, unit),
            money_text(arena, comparison->currency,
                       point_measure(point, comparison->money) *
                           (serves && comparison->basis != BASIS_PURCHASE
                                ? 1e6 / result->projection->work.amount
                                : 1)),
            money_text(arena, comparison->currency, result->projection->prices.price_usd),
        };
        table_cell(arena, &table, point->label);
        for (int i = 0; i < count; i++) {
            table_cell(arena, &table, i == 0 || point_fits(point) ? cells[i] : "-");
        }
        table_cell(arena, &table, plan_cell(arena, point, mix ? NO_LIMITS : comparison->limits));
    }
    putchar('\n');
    table_print(arena, &table);
}

/* The columns of the rows' own kind of job, such as a service's latencies. */
static void print_figures(Arena *arena, const Comparison *comparison, const Result *leader) {

    json_t *leaders = result_figure_texts(arena, leader);
    Strings headings = {0};
    for (void *at = json_object_iter(leaders); at; at = json_object_iter_next(leaders, at)) {
        strings_add(arena, &headings, "%s", json_object_iter_key(at));
    }
    json_decref(leaders);
    Table table = {0};
    add_columns(arena, &table, headings.items, headings.count);

    for (int row = 0; row < comparison->study.count && headings.count > 0; row++) {
        const StudyPoint *point = &comparison->study.items[row];
        if (!point_fits(point)) {
            continue;
        }
        json_t *texts = result_figure_texts(arena, point->result);
        table_cell(arena, &table, point->label);
        for (int i = 0; i < headings.count; i++) {
            const char *text = json_string_value(json_object_get(texts, headings.items[i]));
            table_format(arena, &table, "%s", text ? text : "-");
        }
        json_decref(texts);
    }
    if (table.cells.count > 0) {
        putchar('\n');
        table_print(arena, &table);
    }
}

/* How fast the row is against the fastest that fits, of those with its workload. */
static const char *relative_speed(Arena *arena, const Comparison *comparison, int row) {
    const StudyPoint *points = comparison->study.items;
    int stride = comparison->workloads.count;
    double fastest = 0;
    for (int other = row % stride; other < comparison->study.count; other += stride) {
        fastest = point_fits(&points[other]) ? fmax(fastest, result_rate(points[other].result)) : fastest;
    }
    if (points[row].result && result_shortfall(points[row].result)) {
        return result_shortfall(points[row].result);
    }
    return point_fits(&points[row])
               ? arena_format(arena, "%.0f%%", 100 * result_rate(points[row].result) / fastest)
           : points[row].result ? "does not fit"
                                : "no answer";
}

static void print_mix(Arena *arena, const Comparison *comparison) {
    const Workloads *mix = &comparison->workloads;
    int fastest = offers_lead(arena, &comparison->offers, NO_LIMITS, MEASURE_TIME).best;
    TimeUnit unit = time_unit_for(
        fastest == NO_ROW ? 0 : offer_measure(&comparison->offers.items[fastest], MEASURE_TIME));
    const char *headings[] = {arena_format(arena, "%s (range)", unit.name), cost_heading(comparison),
                              "price"};
    Table table = {0};
    add_columns(arena, &table, headings, COUNT_OF(headings));
    for (int w = 0; w < mix->count && w < MOST_WORKLOAD_COLUMNS; w++) {
        table_column(arena, &table, ALIGN_RIGHT, mix->items[w].name);
    }
    for (int i = 0; i < comparison->offers.count; i++) {
        const Offer *offer = &comparison->offers.items[i];
        const JobProjection *projection = offer->projection;
        table_cell(arena, &table, offer->label);
        table_cell(arena, &table, projection ? time_range_text(arena, projection, unit) : "-");
        table_cell(arena, &table,
                   projection
                       ? money_text(arena, comparison->currency, offer_measure(offer, comparison->money))
                       : "-");
        table_cell(arena, &table,
                   projection ? money_text(arena, comparison->currency, projection->prices.price_usd) : "-");
        for (int w = 0; w < mix->count && w < MOST_WORKLOAD_COLUMNS; w++) {
            table_cell(arena, &table, relative_speed(arena, comparison, i * mix->count + w));
        }
    }
    putchar('\n');
    table_print(arena, &table);
    print_paragraph(arena, STYLE_FAINT, "",
                    "Each workload's column is its speed against the fastest offer's.");
}

static void print_money(Arena *arena, const Comparison *comparison) {
    static const char *const headings[] = {
        "scaling", "kW", "kWh", "rent an hour", "job if owned", "owning wins above", "goodput"};
    const Study *study = &comparison->study;
    bool with_goodput = false;
    for (int row = 0; row < study->count; row++) {
        with_goodput |= study->items[row].result && study->items[row].scenario->reliability.enabled;
    }
    Table table = {0};
    add_columns(arena, &table, headings, COUNT_OF(headings) - !with_goodput);
    for (int row = 0; row < study->count; row++) {
        if (!point_fits(&study->items[row])) {
            continue;
        }
        const Result *result = study->items[row].result;
        const JobProjection *projection = result->projection;
        table_cell(arena, &table, study->items[row].label);
        double scaling = scaling_to_show(result);
        table_cell(arena, &table, isnan(scaling) ? "-" : arena_format(arena, "%.0f%%", 100 * scaling));
        table_cell(arena, &table,
                   isnan(projection->power.mean_w) ? "unknown"
                                                   : rough_text(arena, projection->power.mean_w / 1000));
        table_cell(arena, &table,
                   isnan(projection->energy_kwh) ? "unknown" : figures_text(arena, projection->energy_kwh));
        table_cell(arena, &table, money_text(arena, comparison->currency, projection->prices.rent_usd_per_h));
        table_cell(arena, &table,
                   money_text(arena, comparison->currency, projection->costs.job_usd[BASIS_OWNED]));
        table_format(arena, &table, "%s%s", break_even_text(arena, &projection->costs),
                     projection->costs.break_even <= 1 ? " use" : "");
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
    int offer = row / comparison->workloads.count;
    return comparison->offers.count <= FEW_ROWS || leads[MEASURE_TIME].best == NO_ROW ||
           offer == leads[MEASURE_TIME].best || offer == leads[MEASURE_TIME].next ||
           offer == leads[comparison->money].best;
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

            range_assumptions(arena, &point->result->projection->range, point_phrase(arena, point),
                              &assumptions);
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

void print_comparison(Arena *arena, const Comparison *comparison, bool details) {
    const Study *study = &comparison->study;
    print_headline(arena, comparison_verdict(arena, comparison), true);
    const Result *leader = study_leading_result(study);
    bool mix = workloads_are_mix(&comparison->workloads);
    if (leader) {
        if (mix) {
            print_mix(arena, comparison);
        }
        if (!mix || details) {
            print_speeds(arena, comparison, leader);
        }
        if (!mix) {
            print_figures(arena, comparison, leader);
        }
        if (details) {
            print_money(arena, comparison);
        }
        putchar('\n');
    }
    Strings remarks = comparison_remarks(arena, comparison, details);
    for (int i = 0; i < remarks.count; i++) {
        print_paragraph(arena, STYLE_PLAIN, "", "%s", remarks.items[i]);
    }
    print_unanswered(arena, study);
    print_caveats(arena, comparison_caveats(arena, comparison), details);
}
