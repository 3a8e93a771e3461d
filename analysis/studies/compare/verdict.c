#include "analysis/studies/compare/verdict.h"

#include <string.h>

#include "analysis/report/kind_report.h"
#include "analysis/report/result_verdict.h"
#include "sim/base/text.h"

/* Services that keep up with one rate of requests end within this of each other. */
#define SAME_LOAD 0.02
#define MOST_RANKED 4

const char *cost_phrase(const Comparison *comparison, Measure measure) {
    static const char *const phrases[BASIS_COUNT] = {"to rent", "to reserve", "at spot prices", "when owned",
                                                     "to buy and run"};
    return phrases[measure == MEASURE_OWNED ? BASIS_OWNED : comparison->basis];
}

static const JobProjection *projection_at(const Comparison *comparison, int offer) {
    return comparison->offers.items[offer].projection;
}

static const char *time_text(Arena *arena, double seconds) {
    return units_format(arena, seconds, UNIT_SECONDS);
}

static const char *money(Arena *arena, const Comparison *comparison, double usd) {
    return money_text(arena, comparison->currency, usd);
}

/* "27% less", "2.4× as much" */
static const char *cost_difference(Arena *arena, double usd, double other_usd) {
    double ratio = usd == other_usd ? 1 : usd / other_usd;
    return fabs(ratio - 1) < LEAST_SAVING ? "the same"
           : isinf(ratio)                 ? "more"
           : ratio >= 2
               ? arena_format(arena, "%.1f× as much", ratio)
               : arena_format(arena, "%.0f%% %s", 100 * fabs(ratio - 1), ratio < 1 ? "less" : "more");
}

/* "takes 4.2 days and costs $1,200 to rent ($90,000 to buy)" */
static const char *summary(Arena *arena, const Comparison *comparison, int offer) {
    const JobProjection *projection = projection_at(comparison, offer);
    const char *time = time_text(arena, projection->time_s);
    double price_usd = projection->prices.price_usd;
    if (isnan(projection->cost_usd)) {
        return arena_format(arena, "takes %s", time);
    }
    return arena_format(arena, "takes %s and costs %s %s%s", time,
                        money(arena, comparison, projection->cost_usd), cost_phrase(comparison, MEASURE_COST),
                        isnan(price_usd) || comparison->basis == BASIS_PURCHASE
                            ? ""
                            : arena_format(arena, " (its price is %s)", money(arena, comparison, price_usd)));
}

/* Why the best offer's lead over its rival is none. */
static const char *doubt_text(Arena *arena, const Comparison *comparison, const Lead *lead) {
    const Offer *best = &comparison->offers.items[lead->best],
                *rival = &comparison->offers.items[lead->rival];
    return lead->unfinished
               ? arena_format(arena,
                              "the plan search on %s ended with up to %.0f%% of its time still to gain",
                              rival->label, 100 * rival->most_time_missed)
           : range_doubts_device_alone(&best->projection->range, &rival->projection->range)
               ? "its hardware is unchecked and their ranges overlap"

               : arena_format(arena, "such predictions can be %.0f%% off", 100 * offers_error(best, rival));
}

static void add_speed(Arena *arena, const Comparison *comparison, bool with_cost, Strings *verdict) {
    const Lead *lead = &comparison->leads[MEASURE_TIME];
    int other = lead_is_close(lead) ? lead->rival : lead->next;
    const char *best = offer_label(comparison, lead->best), *next = offer_label(comparison, other);
    double usd = projection_at(comparison, lead->best)->cost_usd,
           next_usd = projection_at(comparison, other)->cost_usd;
    double gain =
        projection_at(comparison, other)->time_s / projection_at(comparison, lead->best)->time_s - 1;
    bool serves = !workloads_are_mix(&comparison->workloads) &&
                  study_leading_result(&comparison->study)->scenario.job.kind->priced_by_the_token;
    if (serves && gain < SAME_LOAD) {
        strings_add(arena, verdict, "%s and %s serve as many tokens; see their latencies.", best, next);
    } else if (serves && !lead_is_close(lead)) {
        strings_add(arena, verdict, "%s serves %.0f%% more tokens a second than %s.", best, 100 * gain, next);
    } else if (lead_is_close(lead) && gain < LEAST_SAVING) {
        strings_add(arena, verdict, "Too close to call on speed: %s and %s take the same time.", best, next);
    } else if (lead_is_close(lead)) {
        strings_add(arena, verdict,
                    "Too close to call on speed: %s is predicted to be %.0f%% faster than %s, but %s.", best,
                    100 * gain, next, doubt_text(arena, comparison, lead));
    } else {
        strings_add(
            arena, verdict, "%s finishes %.0f%% sooner than %s%s.", best, 100 * lead->saving, next,
            !with_cost || isnan(usd + next_usd)
                ? ""
                : arena_format(arena, " %s costs %s %s", usd > next_usd * (1 + LEAST_SAVING) ? "but" : "and",
                               cost_difference(arena, usd, next_usd), cost_phrase(comparison, MEASURE_COST)));
    }
}

static void add_cost(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Lead *speed = &comparison->leads[MEASURE_TIME], *lead = &comparison->leads[MEASURE_COST];
    const char *phrase = cost_phrase(comparison, MEASURE_COST);
    if (lead->next == NO_ROW) {
        strings_add(arena, verdict,
                    "Their cost %s cannot be compared: a price is missing; give yours under economics.",
                    phrase);
        return;
    }
    bool only_pair = comparison->offers.count == 2;
    bool close = lead_is_close(lead) && lead->saving >= LEAST_SAVING;
    bool already_said = !lead_is_close(speed) && ((lead->best == speed->best && lead->next == speed->next) ||
                                                  (lead->best == speed->next && lead->next == speed->best));
    if (already_said) {
        if (close) {
            strings_add(arena, verdict, "The difference in cost is too close to call.");
        }
        return;
    }
    strings_add(arena, verdict, "%s costs %s %s%s%s.", offer_label(comparison, lead->best),
                cost_difference(arena, 1 - lead->saving, 1), phrase,
                only_pair ? ""
                          : arena_format(arena, " %s %s", lead->saving < LEAST_SAVING ? "as" : "than",
                                         offer_label(comparison, lead->next)),
                close ? ", which is too close to call" : "");
}

static void add_buying(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Lead *lead = &comparison->leads[MEASURE_TIME];
    const JobProjection *best = projection_at(comparison, lead->best),
                        *next = projection_at(comparison, lead->next);
    double usd = best->costs.job_usd[BASIS_OWNED], next_usd = next->costs.job_usd[BASIS_OWNED];
    if (basis_is_rent(comparison->basis) && !isnan(usd + next_usd) && comparison->offers.count == 2) {
        strings_add(arena, verdict, "Bought, %s is %s against %s, and the job costs %s on it.",
                    offer_label(comparison, lead->best), money(arena, comparison, best->prices.price_usd),
                    money(arena, comparison, next->prices.price_usd), cost_difference(arena, usd, next_usd));
    }
}

static void add_ranking(Arena *arena, const Comparison *comparison, Strings *verdict) {
    Measure measure = comparison->money;
    const Lead *lead = &comparison->leads[measure];
    const Offer *offers = comparison->offers.items, *best = &offers[lead->best];
    double price_usd = best->projection->prices.price_usd, usd = offer_measure(best, measure);
    const char *priced = basis_is_rent(measure_basis(measure, best->economics))
                             ? arena_format(arena, ", at %s an hour",
                                            money(arena, comparison,
                                                  rent_on_basis(&best->projection->prices, best->economics,
                                                                comparison->basis)))
                             : arena_format(arena, ", at %s", money(arena, comparison, price_usd));
    if (lead_is_close(lead)) {
        strings_add(arena, verdict,
                    "Too close to call on value: %s%s, is predicted to be ahead of %s, but %s.", best->label,
                    priced, offers[lead->rival].label, doubt_text(arena, comparison, lead));
    } else {
        strings_add(arena, verdict, "Best value: %s%s.", best->label, priced);
    }
    IntList ranked = offers_ranked(arena, &comparison->offers, NO_LIMITS, measure);
    Strings rest = {0};
    for (int place = 1; place < ranked.count && place < MOST_RANKED; place++) {
        const Offer *offer = &offers[ranked.items[place]];
        strings_add(arena, &rest, "%s on %s", cost_difference(arena, offer_measure(offer, measure), usd),
                    offer->label);
    }
    strings_add(arena, verdict, "The same work costs %s (%s).", text_joined(arena, rest),
                cost_phrase(comparison, measure));
}

static const char *limits_text(Arena *arena, const Comparison *comparison) {
    Limits limits = comparison->limits;
    const char *deadline = isfinite(limits.deadline_s) ? time_text(arena, limits.deadline_s) : "";
    const char *budget = isfinite(limits.budget_usd) ? money(arena, comparison, limits.budget_usd) : "";
    return arena_format(arena, "within %s%s%s", deadline, *deadline && *budget ? " and " : "", budget);
}

static int add_nearest(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Offers *offers = &comparison->offers;
    int nearest =
        offers_lead(arena, offers, (Limits){comparison->limits.deadline_s, INFINITY}, MEASURE_COST).best;
    nearest = nearest == NO_ROW ? offers_lead(arena, offers, NO_LIMITS, MEASURE_TIME).best : nearest;
    strings_add(arena, verdict, "%s can do the job %s.",
                comparison->of_catalogue ? "Nothing in the catalogue" : "None of these",
                limits_text(arena, comparison));
    strings_add(arena, verdict, "The nearest shown is %s, which %s.", offer_label(comparison, nearest),
                summary(arena, comparison, nearest));
    const Job *job = &study_leading_result(&comparison->study)->scenario.job;
    if (comparison->basis == BASIS_PURCHASE && job->kind->has_bounds && model_traits(&job->model).adaptable &&
        job->training.finetune == FINETUNE_FULL) {
        strings_add(arena, verdict,
                    "This trains every weight. Adapters need far less memory: --set training.finetune=qlora");
    }
    return nearest;
}

/* Of those whose whole range meets the deadline. */
static int cheapest_safe_offer(Arena *arena, const Comparison *comparison) {
    IntList ranked = offers_ranked(arena, &comparison->offers, comparison->limits, MEASURE_COST);
    for (int place = 0; place < ranked.count; place++) {
        if (projection_at(comparison, ranked.items[place])->time_high_s <= comparison->limits.deadline_s) {
            return ranked.items[place];
        }
    }
    return NO_ROW;
}

/* The best offer on hardware that some run has checked, or NO_ROW. */
static int best_checked_offer(Arena *arena, const Comparison *comparison) {
    IntList ranked =
        offers_ranked(arena, &comparison->offers, comparison->limits, comparison_goal(comparison));
    for (int place = 0; place < ranked.count; place++) {
        if (!range_doubts_device_alone(&projection_at(comparison, ranked.items[place])->range, &(Range){0})) {
            return ranked.items[place];
        }
    }
    return NO_ROW;
}

static void add_within_limits(Arena *arena, const Comparison *comparison, Strings *verdict) {
    Measure goal = comparison_goal(comparison);
    const Lead *lead = &comparison->leads[goal];
    const JobProjection *projection = projection_at(comparison, lead->best);
    const char *best = offer_label(comparison, lead->best), *limits = limits_text(arena, comparison);
    if (lead_is_close(lead)) {
        const char *rival = offer_label(comparison, lead->rival);
        strings_add(arena, verdict, "No clear winner %s: %s is predicted to be the %s, but %s, so %s may be.",
                    limits, best, goal == MEASURE_COST ? "cheapest" : "fastest",
                    doubt_text(arena, comparison, lead), rival);
        strings_add(arena, verdict, "%s %s.", best, summary(arena, comparison, lead->best));
        strings_add(arena, verdict, "%s %s.", rival, summary(arena, comparison, lead->rival));
    } else {
        strings_add(arena, verdict, "%s %s: %s, which %s.", goal == MEASURE_COST ? "Cheapest" : "Fastest",
                    limits, best, summary(arena, comparison, lead->best));
    }
    int checked = best_checked_offer(arena, comparison);
    if (checked != NO_ROW && checked != lead->best && checked != lead->rival) {
        strings_add(arena, verdict, "The best on hardware that real runs have checked is %s, which %s.",
                    offer_label(comparison, checked), summary(arena, comparison, checked));
    }
    if (projection->time_high_s > comparison->limits.deadline_s) {
        int safe = cheapest_safe_offer(arena, comparison);
        strings_add(arena, verdict, "At the slow end of its range, %s takes %s and misses the deadline%s.",
                    best, time_text(arena, projection->time_high_s),
                    safe == NO_ROW
                        ? ""
                        : arena_format(arena, "; %s is safer, at %s", offer_label(comparison, safe),
                                       money(arena, comparison, projection_at(comparison, safe)->cost_usd)));
    }
    if (comparison->basis != BASIS_PURCHASE && projection->prices.price_usd > comparison->limits.budget_usd) {
        strings_add(arena, verdict, "The budget is for the job; --basis purchase makes it the machine's.");
    }
    if (projection->cost_high_usd > comparison->limits.budget_usd) {
        strings_add(arena, verdict, "The high end of its range, %s, is over the budget.",
                    money(arena, comparison, projection->cost_high_usd));
    }
}

/* A mix has the range of its least certain workload, which is then named. */
static const char *evidence_text(Arena *arena, const Offer *offer) {
    const char *text = weak_evidence_text(arena, &offer->projection->range);
    for (int w = 0; text && offer->mix && w < offer->mix->count; w++) {
        if (offer->points[w].result->projection->range.error == offer->projection->range.error) {
            return arena_format(arena, "in '%s', %s", offer->mix->items[w].name, text);
        }
    }
    return text;
}

/* Of the offers that the verdict names. Those with the same doubts share a sentence. */
static void add_evidence(Arena *arena, const Comparison *comparison, int first, int second,
                         Strings *verdict) {
    const char *doubts[2] = {NULL, NULL};
    const int named[] = {first, second};
    for (int i = 0; i < COUNT_OF(named); i++) {
        doubts[i] = named[i] == NO_ROW ? NULL : evidence_text(arena, &comparison->offers.items[named[i]]);
    }
    bool shared = doubts[0] && doubts[1] && strcmp(doubts[0], doubts[1]) == 0;
    for (int i = 0; i < COUNT_OF(named); i++) {
        if (doubts[i]) {
            strings_add(arena, verdict, "Weak evidence for %s: %s.",
                        shared ? "both" : offer_label(comparison, named[i]), doubts[i]);
        }
    }
}

static bool falls_short(const Comparison *comparison, int offer) {
    bool any = false;
    for (int w = 0; w < comparison->workloads.count; w++) {
        any |=
            result_shortfall(comparison->study.items[offer * comparison->workloads.count + w].result) != NULL;
    }
    return any;
}

Strings comparison_verdict(Arena *arena, const Comparison *comparison) {
    const Study *study = &comparison->study;
    const Lead *speed = &comparison->leads[MEASURE_TIME],
               *goal = &comparison->leads[comparison_goal(comparison)];
    const char *job = workloads_are_mix(&comparison->workloads) ? "every workload" : "the job";
    Strings verdict = {0};
    if (comparison->interrupted || study_count(study, POINT_UNFINISHED) > 0) {
        strings_add(arena, &verdict, "No verdict: the comparison was interrupted.");
        return verdict;
    }
    int first = goal->best;
    if (first != NO_ROW && falls_short(comparison, first)) {
        strings_add(arena, &verdict, "None of these keeps up with what is asked.");
    }
    if (offers_lead(arena, &comparison->offers, NO_LIMITS, MEASURE_TIME).best == NO_ROW) {
        strings_add(arena, &verdict,
                    comparison->of_catalogue             ? "Nothing that was tried can run %s."
                    : study_count(study, POINT_DONE) > 0 ? "None of these has room for %s."
                                                         : "None of these can run %s.",
                    job);
        strings_add(arena, &verdict, "'rigsim run' on one cluster says why, and what would fit.");
    } else if (speed->best == NO_ROW) {
        first = add_nearest(arena, comparison, &verdict);
    } else if (limits_any(comparison->limits)) {
        add_within_limits(arena, comparison, &verdict);
    } else if (speed->next == NO_ROW) {
        strings_add(arena, &verdict, "%s%s can run %s: it %s.", comparison->offers.count > 1 ? "Only " : "",
                    offer_label(comparison, speed->best), job, summary(arena, comparison, speed->best));
    } else if (goal != speed) {
        add_ranking(arena, comparison, &verdict);
        add_speed(arena, comparison, false, &verdict);
    } else {
        add_speed(arena, comparison, true, &verdict);
        add_cost(arena, comparison, &verdict);
        add_buying(arena, comparison, &verdict);
    }
    add_evidence(arena, comparison, first,
                 lead_is_close(goal)              ? goal->rival
                 : limits_any(comparison->limits) ? NO_ROW
                                                  : goal->next,
                 &verdict);
    return verdict;
}
