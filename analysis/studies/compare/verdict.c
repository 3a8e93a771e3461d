#include "analysis/studies/compare/verdict.h"

#include "analysis/report/result_json.h"
#include "analysis/report/result_verdict.h"
#include "analysis/studies/compare/what_if.h"
#include "analysis/studies/study_table.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

/* A smaller difference prints as 0%. */
#define LEAST_SAVING 0.005

static const char *const basis_phrases[BASIS_COUNT] = {"to rent", "to reserve", "at spot prices",
                                                       "when owned", "to buy and run"};

static const char *label(const Study *study, int row) {
    return study->items[row].label;
}

static const JobProjection *projection_at(const Study *study, int row) {
    return study->items[row].result->projection;
}

static const char *time_text(Arena *arena, double seconds) {
    return units_format(arena, seconds, UNIT_SECONDS);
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

/* "takes 4.2 days and costs $1,200 to rent" */
static const char *row_summary(Arena *arena, const Comparison *comparison, int row) {
    const JobProjection *projection = projection_at(&comparison->study, row);
    return arena_format(arena, "takes %s%s", time_text(arena, projection->time_s),
                        isnan(projection->cost_usd) ? ""
                                                    : arena_format(arena, " and costs %s %s",
                                                                   dollars_text(arena, projection->cost_usd),
                                                                   basis_phrases[comparison->basis]));
}

static void add_speed(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Study *study = &comparison->study;
    const Lead *lead = &comparison->leads[MEASURE_TIME];
    const char *best = label(study, lead->best), *next = label(study, lead->next);
    double usd = projection_at(study, lead->best)->cost_usd,
           next_usd = projection_at(study, lead->next)->cost_usd;
    if (lead->too_close && lead->saving < LEAST_SAVING) {
        strings_add(arena, verdict, "Too close to call on speed: %s and %s take the same time.", best, next);
    } else if (lead->too_close) {
        strings_add(
            arena, verdict,
            "Too close to call on speed: %s is predicted to be %.0f%% faster than %s, but such predictions "
            "can be %.0f%% off.",
            best, 100 * lead->saving / (1 - lead->saving), next, 100 * lead->error);
    } else {
        strings_add(
            arena, verdict, "%s finishes %.0f%% sooner than %s%s.", best, 100 * lead->saving, next,
            isnan(usd + next_usd)
                ? ""
                : arena_format(arena, " %s costs %s %s", usd > next_usd * (1 + LEAST_SAVING) ? "but" : "and",
                               cost_difference(arena, usd, next_usd), basis_phrases[comparison->basis]));
    }
}

static void add_cost(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Study *study = &comparison->study;
    const Lead *speed = &comparison->leads[MEASURE_TIME], *lead = &comparison->leads[MEASURE_COST];
    const char *phrase = basis_phrases[comparison->basis];
    if (lead->next == NO_ROW) {
        strings_add(arena, verdict, "Their cost %s cannot be compared: a price is missing (see below).",
                    phrase);
        return;
    }
    bool same_pair = (lead->best == speed->best && lead->next == speed->next) ||
                     (lead->best == speed->next && lead->next == speed->best);
    if (same_pair && !speed->too_close) {
        if (lead->too_close && lead->saving >= LEAST_SAVING) {
            strings_add(arena, verdict, "The difference in cost is too close to call.");
        }
        return;
    }
    strings_add(arena, verdict, "%s costs %s %s%s%s.", label(study, lead->best),
                cost_difference(arena, 1 - lead->saving, 1), phrase,
                same_pair ? ""
                          : arena_format(arena, " %s %s", lead->saving < LEAST_SAVING ? "as" : "than",
                                         label(study, lead->next)),
                lead->too_close && lead->saving >= LEAST_SAVING ? ", which is too close to call" : "");
}

static void add_buying(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Study *study = &comparison->study;
    const Lead *lead = &comparison->leads[MEASURE_TIME];
    const JobProjection *best = projection_at(study, lead->best), *next = projection_at(study, lead->next);
    double usd = best->costs.job_usd[BASIS_OWNED], next_usd = next->costs.job_usd[BASIS_OWNED];
    if (basis_is_rent(comparison->basis) && !isnan(usd + next_usd) && study->count == 2) {
        strings_add(arena, verdict, "Bought, %s is %s against %s, and the job costs %s on it.",
                    label(study, lead->best), dollars_text(arena, best->prices.price_usd),
                    dollars_text(arena, next->prices.price_usd), cost_difference(arena, usd, next_usd));
    }
}

static const char *limits_text(Arena *arena, Limits limits) {
    const char *deadline = isfinite(limits.deadline_s) ? time_text(arena, limits.deadline_s) : "";
    const char *budget = isfinite(limits.budget_usd) ? dollars_text(arena, limits.budget_usd) : "";
    return arena_format(arena, "within %s%s%s", deadline, *deadline && *budget ? " and " : "", budget);
}

static void add_nearest(Arena *arena, const Comparison *comparison, Strings *verdict) {
    Lead nearest =
        lead_of(&comparison->study, (Limits){comparison->limits.deadline_s, INFINITY}, MEASURE_COST);
    nearest = nearest.best == NO_ROW ? lead_of(&comparison->study, NO_LIMITS, MEASURE_TIME) : nearest;
    strings_add(arena, verdict, "%s can do the job %s.",
                comparison->of_catalogue ? "Nothing in the catalogue" : "None of these",
                limits_text(arena, comparison->limits));
    strings_add(arena, verdict, "The nearest shown is %s, which %s.", label(&comparison->study, nearest.best),
                row_summary(arena, comparison, nearest.best));
    const Result *result = comparison->study.items[nearest.best].result;
    if (comparison->basis == BASIS_PURCHASE && result->model.tokens_per_sample > 0 &&
        result->scenario.job.training.finetune == FINETUNE_FULL) {
        strings_add(arena, verdict,
                    "This trains every weight. Adapters need far less memory: --set training.finetune=qlora");
    }
}

/* Of those whose whole range meets the deadline. */
static int cheapest_safe_row(const Comparison *comparison) {
    const Study *study = &comparison->study;
    int safe = NO_ROW;
    for (int row = 0; row < study->count; row++) {
        if (point_qualifies(&study->items[row], comparison->limits) &&
            projection_at(study, row)->time_high_s <= comparison->limits.deadline_s &&
            projection_at(study, row)->cost_usd <
                (safe == NO_ROW ? INFINITY : projection_at(study, safe)->cost_usd)) {
            safe = row;
        }
    }
    return safe;
}

static void add_within_limits(Arena *arena, const Comparison *comparison, Strings *verdict) {
    const Study *study = &comparison->study;
    Measure goal =
        comparison->leads[MEASURE_COST].best == NO_ROW ? MEASURE_TIME : limits_goal(comparison->limits);
    const Lead *lead = &comparison->leads[goal];
    const JobProjection *projection = projection_at(study, lead->best);
    strings_add(arena, verdict, "%s %s: %s, which %s.", goal == MEASURE_COST ? "Cheapest" : "Fastest",
                limits_text(arena, comparison->limits), label(study, lead->best),
                row_summary(arena, comparison, lead->best));
    int safe = NO_ROW;
    if (projection->time_high_s > comparison->limits.deadline_s) {
        safe = cheapest_safe_row(comparison);
        strings_add(arena, verdict, "The slow end of its range, %s, misses the deadline%s.",
                    time_text(arena, projection->time_high_s),
                    safe == NO_ROW ? ""
                                   : arena_format(arena, "; %s is safer, at %s", label(study, safe),
                                                  dollars_text(arena, projection_at(study, safe)->cost_usd)));
    }
    if (projection->cost_high_usd > comparison->limits.budget_usd) {
        strings_add(arena, verdict, "The high end of its range, %s, is over the budget.",
                    dollars_text(arena, projection->cost_high_usd));
    }
    if (lead->too_close && lead->next != safe) {
        strings_add(arena, verdict, "Too close to call against %s, which %s.", label(study, lead->next),
                    row_summary(arena, comparison, lead->next));
    }
}

Strings comparison_verdict(Arena *arena, const Comparison *comparison) {
    const Study *study = &comparison->study;
    const Lead *speed = &comparison->leads[MEASURE_TIME];
    Strings verdict = {0};
    if (comparison->interrupted || study_count(study, POINT_UNFINISHED) > 0) {
        strings_add(arena, &verdict, "No verdict: the comparison was interrupted.");
    } else if (lead_of(study, NO_LIMITS, MEASURE_TIME).best == NO_ROW) {
        strings_add(arena, &verdict, "%s",
                    comparison->of_catalogue             ? "Nothing that was tried can run the job."
                    : study_count(study, POINT_DONE) > 0 ? "The job fits on none of these."
                                                         : "None of these can run the job.");
        strings_add(arena, &verdict, "'rigsim run' on one cluster says why, and what would fit.");
    } else if (speed->best == NO_ROW) {
        add_nearest(arena, comparison, &verdict);
    } else if (limits_any(comparison->limits)) {
        add_within_limits(arena, comparison, &verdict);
    } else if (speed->next == NO_ROW) {
        strings_add(arena, &verdict, "%s%s can run the job: it %s.", study->count > 1 ? "Only " : "",
                    label(study, speed->best), row_summary(arena, comparison, speed->best));
    } else {
        add_speed(arena, comparison, &verdict);
        add_cost(arena, comparison, &verdict);
        add_buying(arena, comparison, &verdict);
    }
    return verdict;
}

static const char *lead_text(Arena *arena, const Comparison *comparison, const WhatIf *what_if,
                             Measure measure) {
    const Lead *lead = &what_if->leads[measure];
    if (lead->best == NO_ROW) {
        return "none of them fits";
    }
    const char *best = label(&what_if->study, lead->best);
    if (lead->next == NO_ROW) {
        return arena_format(arena, measure == MEASURE_TIME ? "only %s fits" : "%s is the cheapest left",
                            best);
    }
    const char *doubt = lead->too_close ? " (too close to call)" : "";
    return measure == MEASURE_TIME
               ? arena_format(arena, "%s finishes %.0f%% sooner%s", best, 100 * lead->saving, doubt)
               : arena_format(arena, "%s costs %.0f%% less %s%s", best, 100 * lead->saving,
                              basis_phrases[comparison->basis], doubt);
}

/* A change matters when it flips a lead, or settles or unsettles one. */
static bool matters(const Comparison *comparison, const WhatIf *what_if, Measure measure) {
    return what_if_flips(comparison, what_if, measure) ||
           comparison->leads[measure].too_close != what_if->leads[measure].too_close;
}

static const char *job_sentence(Arena *arena, const Comparison *comparison, const Result *leader) {
    const Study *study = &comparison->study;
    int batch = study_common_batch(study);
    bool same_work = true;
    for (int row = 0; row < study->count; row++) {
        const Result *result = study->items[row].result;
        same_work &= !result || result->projection->work.amount == leader->projection->work.amount;
    }
    const char *batches = batch ? arena_format(arena, "the same global batch of %d on each", batch)
                          : comparison->of_catalogue
                              ? "the global batch rounded to suit each size"
                              : "global batches that DIFFER, which also changes what is learnt";
    return arena_format(
        arena, "%s on %s, with %s.", leader->scenario.job.model.name,
        same_work ? work_text(arena, leader->projection->work) : "amounts of data that DIFFER", batches);
}

Strings comparison_remarks(Arena *arena, const Comparison *comparison) {
    Strings sentences = {0};
    const Result *leader = study_leading_result(&comparison->study);
    if (leader) {
        ARRAY_PUSH(arena, &sentences, job_sentence(arena, comparison, leader));
    }
    for (int row = 0; row < comparison->study.count; row++) {
        const StudyPoint *point = &comparison->study.items[row];
        if (point_fits(point) && scaling_remark(arena, point->result)) {
            strings_add(arena, &sentences, "%s", scaling_remark(arena, point->result));
        }
    }
    Strings unchanged = {0}, untried = {0};
    for (int i = 0; i < comparison->what_ifs.count; i++) {
        const WhatIf *what_if = &comparison->what_ifs.items[i];
        TextBuilder effects = {0};
        for (Measure measure = 0; !what_if->untried && measure < MEASURE_COUNT; measure++) {
            bool told =
                measure == MEASURE_COST && effects.count && what_if->leads[MEASURE_TIME].next == NO_ROW;
            if (!told && matters(comparison, what_if, measure)) {
                text_append(arena, &effects, effects.count ? ", and " : "");
                text_append(arena, &effects, lead_text(arena, comparison, what_if, measure));
            }
        }
        if (effects.count) {
            strings_add(arena, &sentences, "With %s, %s.", what_if->change, text_of(&effects));
        } else {
            strings_add(arena, what_if->untried ? &untried : &unchanged, "%s", what_if->change);
        }
    }
    if (unchanged.count) {
        strings_add(arena, &sentences, "The verdict is the same with %s.",
                    names_join(arena, unchanged.items, unchanged.count));
    }
    if (untried.count) {
        strings_add(arena, &sentences, "The job could not be run with %s.",
                    names_join(arena, untried.items, untried.count));
    }
    return sentences;
}

static json_t *lead_json(const Study *study, const Lead *lead) {
    if (lead->best == NO_ROW) {
        return json_null();
    }
    bool rivalled = lead->next != NO_ROW;
    return json_pack("{ss si ss? so so sb}", "label", label(study, lead->best), "index", lead->best,
                     "next_label", rivalled ? label(study, lead->next) : NULL, "saving",
                     number_json(rivalled ? lead->saving : NAN), "speed_up_error",
                     number_json(rivalled ? lead->error : NAN), "too_close_to_call", lead->too_close);
}

json_t *comparison_json(Arena *arena, const Comparison *comparison) {
    json_t *changes = json_array();
    for (int i = 0; i < comparison->what_ifs.count; i++) {
        const WhatIf *what_if = &comparison->what_ifs.items[i];
        bool flips = what_if_flips(comparison, what_if, MEASURE_TIME) ||
                     what_if_flips(comparison, what_if, MEASURE_COST);
        json_array_append_new(changes,
                              json_pack("{ss sb so so ss?}", "change", what_if->change, "flips", flips,
                                        "fastest", lead_json(&what_if->study, &what_if->leads[MEASURE_TIME]),
                                        "cheapest", lead_json(&what_if->study, &what_if->leads[MEASURE_COST]),
                                        "reason", what_if->untried));
    }
    const Study *study = &comparison->study;
    Strings verdict = comparison_verdict(arena, comparison), remarks = comparison_remarks(arena, comparison);
    json_t *document = json_pack("{so so ss so so so so so}", "verdict", sentences_json(&verdict), "remarks",
                                 sentences_json(&remarks), "cost_basis", basis_names[comparison->basis],
                                 "deadline_s", number_json(comparison->limits.deadline_s), "budget_usd",
                                 number_json(comparison->limits.budget_usd), "fastest",
                                 lead_json(study, &comparison->leads[MEASURE_TIME]), "cheapest",
                                 lead_json(study, &comparison->leads[MEASURE_COST]), "what_if", changes);
    json_with_notes(document, "assumptions", &comparison->assumptions);
    json_object_update_new(document, study_json(arena, study));
    return document;
}
