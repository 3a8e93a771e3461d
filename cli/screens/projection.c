#include "cli/screens/projection.h"

#include <math.h>

#include "analysis/report/kind_report.h"
#include "analysis/report/result_verdict.h"
#include "cli/text/print.h"
#include "sim/base/text.h"

TimeUnit time_unit_for(double time_s) {
    static const TimeUnit units[] = {{"days", DAY_S}, {"hours", HOUR_S}, {"minutes", 60}, {"seconds", 1}};
    int at = 0;
    while (at + 1 < COUNT_OF(units) && time_s < 2 * units[at].seconds) {
        at++;
    }
    return units[at];
}

const char *rough_text(Arena *arena, double value) {
    return value < 99.5 ? arena_format(arena, "%.2g", value) : figures_text(arena, value);
}

const char *time_range_text(Arena *arena, const JobProjection *projection, TimeUnit unit) {
    return arena_format(arena, "%s (%s-%s)", figures_text(arena, projection->time_s / unit.seconds),
                        rough_text(arena, projection->time_low_s / unit.seconds),
                        rough_text(arena, projection->time_high_s / unit.seconds));
}

const char *break_even_text(Arena *arena, const Costs *costs) {
    return isnan(costs->break_even) ? "unknown"
           : costs->break_even > 1  ? "never"
                                    : arena_format(arena, "%.0f%%", 100 * costs->break_even);
}

static const char *money(Arena *arena, const Result *result, double usd) {
    return money_text(arena, result->scenario.economics.currency, usd);
}

static const char *seconds_text(Arena *arena, double seconds) {
    return units_format(arena, seconds, UNIT_SECONDS);
}

void print_faults(Arena *arena, const Result *result) {
    Strings verdict = faults_verdict(arena, result);
    for (int i = 0; i < verdict.count; i++) {
        print_paragraph(arena, i == 0 ? STYLE_BOLD : STYLE_PLAIN, "", "%s", verdict.items[i]);
    }
    if (verdict.count > 0) {
        putchar('\n');
    }
}

static void print_failures(Arena *arena, const Result *result) {
    const JobProjection *projection = result->projection;
    const Goodput *goodput = &projection->goodput;
    const FailureModel *model = &projection->failure_model;
    const char *lead = "  failures  ";
    if (!result->scenario.reliability.enabled) {
        if (projection->time_s > model->mtbf_s) {
            print_paragraph(arena, STYLE_PLAIN, lead,
                            "not counted; expect one every %s (--set reliability.enabled=true)",
                            seconds_text(arena, model->mtbf_s));
        }
        return;
    }
    const char *best = "which is best";
    if (goodput->interval_s != goodput->best_interval_s) {
        best = arena_format(arena, "but every %s would give %.1f%%",
                            seconds_text(arena, goodput->best_interval_s), 100 * goodput->best_goodput);
    }
    print_paragraph(arena, STYLE_PLAIN, lead,
                    "one every %s; %.1f%% of the time is useful (goodput)\n"
                    "restarts take %.1f%%, repeated work %.1f%% and checkpoints %.1f%%\n"
                    "a checkpoint of %s every %s, %s",
                    seconds_text(arena, model->mtbf_s), 100 * goodput->goodput, 100 * goodput->restarting,
                    100 * goodput->repeating, 100 * goodput->writing, seconds_text(arena, model->write_s),
                    seconds_text(arena, goodput->interval_s), best);
}

static const char *missing_power_keys(Arena *arena, const Power *power) {
    return arena_format(arena, "%s%s%s", isnan(power->gpus_w) ? "cluster.gpu.power" : "",
                        isnan(power->gpus_w) && isnan(power->hosts_w) ? " and " : "",
                        isnan(power->hosts_w) ? "economics.host_power" : "");
}

static void print_power(Arena *arena, const Result *result) {
    const JobProjection *projection = result->projection;
    const Power *power = &projection->power;
    const char *lead = "  power     ";
    if (isnan(power->mean_w)) {
        print_paragraph(arena, STYLE_PLAIN, lead, "unknown; set %s", missing_power_keys(arena, power));
        return;
    }
    print_paragraph(arena, STYLE_PLAIN, lead,
                    "%s (%s BTU/h to cool); %s kWh with cooling, %s %s a kWh\n"
                    "at most %s, so %s circuit of %.0f A at %g V",
                    units_format(arena, power->mean_w, UNIT_WATTS),
                    figures_text(arena, power->mean_w * BTU_PER_WATT_HOUR),
                    figures_text(arena, projection->energy_kwh),
                    units_format(arena, projection->work.amount / projection->energy_kwh, UNIT_NONE),
                    projection->work.unit, units_format(arena, power->rated_w, UNIT_WATTS),
                    result->scenario.job.cluster.nodes > 1 ? "for each node a" : "a",
                    ceil(power->node_circuit_a), result->scenario.economics.voltage_v);
}

static void print_money(Arena *arena, const Result *result) {
    const JobProjection *projection = result->projection;
    const Prices *prices = &projection->prices;
    const double *usd = projection->costs.job_usd;
    if (isnan(prices->rent_usd_per_h)) {
        print_paragraph(arena, STYLE_PLAIN, "  rent      ", "%s", prices->rent_source);
    } else {
        print_paragraph(
            arena, STYLE_PLAIN, "  rent      ", "%s on demand, at %s an hour; %s reserved, %s spot",
            money(arena, result, usd[BASIS_ON_DEMAND]), money(arena, result, prices->rent_usd_per_h),
            money(arena, result, usd[BASIS_RESERVED]), money(arena, result, usd[BASIS_SPOT]));
    }
    if (isnan(prices->price_usd)) {
        print_paragraph(arena, STYLE_PLAIN, "  buy       ", "%s", prices->price_source);
        return;
    }
    const char *owned = isnan(usd[BASIS_OWNED])
                            ? ""
                            : arena_format(arena, "; %s owned", money(arena, result, usd[BASIS_OWNED]));
    double break_even = projection->costs.break_even;
    const char *versus = isnan(break_even) ? ""
                         : break_even > 1  ? "; renting is always cheaper"
                                          : arena_format(arena, "; beats renting if busy over %s of the time",
                                                         break_even_text(arena, &projection->costs));
    print_paragraph(arena, STYLE_PLAIN, "  buy       ", "%s%s%s", money(arena, result, prices->price_usd),
                    owned, versus);
}

/* The line of a cost that is unknown says what it lacks. */
static void print_missing_cost(Arena *arena, const Result *result) {
    const Prices *prices = &result->projection->prices;
    bool rents = basis_is_rent(result->scenario.economics.basis);
    const char *lack =
        rents ? arena_format(arena, "a rent: %s", prices->rent_source)
        : isnan(prices->price_usd)
            ? arena_format(arena, "a price: %s", prices->price_source)
            : arena_format(arena, "the power; set %s", missing_power_keys(arena, &result->projection->power));
    const char *other =
        !isnan(prices->price_usd) ? arena_format(arena, "\nprice %s", money(arena, result, prices->price_usd))
        : !isnan(prices->rent_usd_per_h)
            ? arena_format(arena, "\nrent %s an hour", money(arena, result, prices->rent_usd_per_h))
            : "";
    print_paragraph(arena, STYLE_PLAIN, "  cost      ", "unknown without %s%s", lack, other);
}

/* `amount` is the cost as text. */
static void print_cost(Arena *arena, const Result *result, const char *amount) {
    const Prices *prices = &result->projection->prices;
    if (isnan(result->projection->cost_usd)) {
        print_missing_cost(arena, result);
        return;
    }
    print_paragraph(arena, STYLE_PLAIN, "  cost      ", "%s on the %s basis; rent %s%s, price %s", amount,
                    basis_names[result->scenario.economics.basis],
                    money(arena, result, prices->rent_usd_per_h),
                    isnan(prices->rent_usd_per_h) ? "" : " an hour", money(arena, result, prices->price_usd));
}

static void print_token_prices(Arena *arena, const Result *result) {
    const JobProjection *projection = result->projection;
    double millions = projection->work.amount / 1e6;
    print_paragraph(arena, STYLE_BOLD, "", "\nFor a million %s %s",
                    result->scenario.job.inference.task == TASK_EMBED ? "embedded" : "generated",
                    projection->work.unit);
    print_cost(arena, result,
               arena_format(arena, "%s (%s to %s)", money(arena, result, projection->cost_usd / millions),
                            money(arena, result, projection->cost_low_usd / millions),
                            money(arena, result, projection->cost_high_usd / millions)));
    if (!isnan(projection->energy_kwh)) {
        print_paragraph(arena, STYLE_PLAIN, "  energy    ", "%s kWh with cooling, at %s",
                        figures_text(arena, projection->energy_kwh / millions),
                        units_format(arena, projection->power.mean_w, UNIT_WATTS));
    }
}

void print_projection(Arena *arena, const Result *result) {
    const JobProjection *projection = result->projection;
    TimeUnit unit = time_unit_for(projection->time_s);
    print_paragraph(arena, STYLE_BOLD, "", "\nTime, power and cost for %s",
                    work_text(arena, projection->work));
    print_paragraph(arena, STYLE_PLAIN, "  time      ", "%s %s", time_range_text(arena, projection, unit),
                    unit.name);
    print_failures(arena, result);
    print_power(arena, result);
    if (!isnan(projection->cost_usd)) {
        print_paragraph(
            arena, STYLE_PLAIN, "  cost      ", "%s (%s-%s) on the %s basis, %s a %s",
            money(arena, result, projection->cost_usd), money(arena, result, projection->cost_low_usd),
            money(arena, result, projection->cost_high_usd), basis_names[result->scenario.economics.basis],
            money(arena, result, projection->cost_usd / projection->steps), result_step_noun(result));
    }
    print_money(arena, result);
    if (result->scenario.job.kind->priced_by_the_token) {
        print_token_prices(arena, result);
    }
}

void print_brief_projection(Arena *arena, const Result *result) {
    if (result->scenario.job.kind->priced_by_the_token) {
        print_token_prices(arena, result);
        return;
    }
    const JobProjection *projection = result->projection;
    TimeUnit unit = time_unit_for(projection->time_s);
    print_paragraph(arena, STYLE_BOLD, "", "\nFor %s", work_text(arena, projection->work));
    print_paragraph(
        arena, STYLE_PLAIN, "  time      ", "%s %s%s", time_range_text(arena, projection, unit), unit.name,
        isnan(projection->power.mean_w)
            ? ""
            : arena_format(arena, ", at %s", units_format(arena, projection->power.mean_w, UNIT_WATTS)));
    if (result->scenario.reliability.enabled) {
        print_paragraph(arena, STYLE_PLAIN, "  failures  ", "one every %s; %.1f%% of the time is useful",
                        seconds_text(arena, projection->failure_model.mtbf_s),
                        100 * projection->goodput.goodput);
    }
    print_cost(arena, result, money(arena, result, projection->cost_usd));
}

void range_assumptions(Arena *arena, const Range *range, const char *cluster, Notes *assumptions) {
    if (range->runs > 0) {
        notes_add(arena, assumptions, NOTE_REMARK, "",
                  "The range%s%s allows an error of %.0f%%, which held for %.0f%% of jobs like this among %d "
                  "published runs with well-stated settings, each predicted without its source.",
                  cluster ? " for " : "", cluster ? cluster : "", 100 * range->checked_error,
                  100 * RANGE_COVERAGE, range->runs);
    }
    TextBuilder reasons = {0};
    for (int i = 0; i < range->doubts.count; i++) {
        text_append(arena, &reasons,
                    arena_format(arena, "%s%s", i ? "; " : "", range->doubts.items[i].reason));
    }
    if (range->doubts.count > 0) {
        notes_add(arena, assumptions, NOTE_UNCHECKED, "", "Widened to %.0f%%%s%s: %s.", 100 * range->error,
                  cluster ? " for " : "", cluster ? cluster : "", text_of(&reasons));
    }
}

void terms_assumptions(Arena *arena, const Result *result, Notes *assumptions) {
    const EconomicsSpec *economics = &result->scenario.economics;
    if (!isnan(result->projection->costs.ownership_usd)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "economics",
                  "Owned: the job's share of %g years at %g%% use, with %g%% a year for upkeep, %g%% resale, "
                  "and %s a kWh at a PUE of %g. Prices are indicative; set your own under economics.",
                  economics->lifetime_s / YEAR_S, 100 * economics->utilisation,
                  100 * economics->maintenance_per_year, 100 * economics->resale,
                  money(arena, result, economics->electricity_usd_per_kwh), economics->pue);
    }
    if (economics->basis == BASIS_SPOT || economics->basis == BASIS_RESERVED) {
        bool spot = economics->basis == BASIS_SPOT;
        notes_add(arena, assumptions, NOTE_ASSUMED, "economics",
                  "%g%% off the on-demand rent (economics.%s_discount)%s.",
                  100 * (spot ? economics->spot_discount : economics->reserved_discount),
                  basis_names[economics->basis],
                  spot && !result->scenario.reliability.enabled ? ", and no machine is taken away" : "");
    }
}

void projection_assumptions(Arena *arena, const Result *result, Notes *assumptions) {
    const Prices *prices = &result->projection->prices;
    range_assumptions(arena, &result->projection->range, NULL, assumptions);
    if (!isnan(prices->rent_usd_per_h)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "economics", "Hourly rent: %s.", prices->rent_source);
    }
    if (!isnan(prices->price_usd)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "economics", "Price: %s.", prices->price_source);
    }
    terms_assumptions(arena, result, assumptions);
}
