/* What a comparison's verdict rests on, and what would flip it. */
#include <float.h>

#include "analysis/report/result_verdict.h"
#include "analysis/studies/compare/verdict.h"
#include "analysis/studies/compare/what_if.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

/* A lead that moves by this much is news, even if it stands. */
#define NOTABLE_SHIFT 0.1
#define SHARE_STEPS 20

static const char *lead_text(Arena *arena, const Comparison *comparison, const WhatIf *what_if,
                             Measure measure) {
    const Lead *lead = &what_if->leads[measure];
    if (lead->best == NO_ROW) {
        return "none of them fits";
    }
    const char *best = offer_label(comparison, lead->best);
    if (lead->next == NO_ROW) {
        return arena_format(arena, measure == MEASURE_TIME ? "only %s fits" : "%s is the cheapest left",
                            best);
    }
    const char *doubt = lead_is_close(lead) ? " (too close to call)" : "";
    return measure == MEASURE_TIME
               ? arena_format(arena, "%s finishes %.0f%% sooner%s", best, 100 * lead->saving, doubt)
               : arena_format(arena, "%s costs %.0f%% less %s%s", best, 100 * lead->saving,
                              cost_phrase(comparison, measure), doubt);
}

/* A change matters when it flips a lead, settles or unsettles one, or moves the one of the verdict far. */
static bool matters(const Comparison *comparison, const WhatIf *what_if, Measure measure) {
    const Lead *before = &comparison->leads[measure], *after = &what_if->leads[measure];
    return what_if_flips(comparison, what_if, measure) || lead_is_close(before) != lead_is_close(after) ||
           (measure == comparison_goal(comparison) && after->next == before->next &&
            fabs(after->saving - before->saving) >= NOTABLE_SHIFT);
}

static void add_what_ifs(Arena *arena, const Comparison *comparison, bool all, Strings *sentences) {
    Strings unchanged = {0}, untried = {0};
    const Measure measures[] = {MEASURE_TIME, comparison->money};
    for (int i = 0; i < comparison->what_ifs.count; i++) {
        const WhatIf *what_if = &comparison->what_ifs.items[i];
        TextBuilder effects = {0};
        for (int m = 0; !what_if->untried && m < COUNT_OF(measures); m++) {
            bool told = effects.count && what_if->leads[MEASURE_TIME].next == NO_ROW;
            if (!told && matters(comparison, what_if, measures[m])) {
                text_append(arena, &effects, effects.count ? ", and " : "");
                text_append(arena, &effects, lead_text(arena, comparison, what_if, measures[m]));
            }
        }
        if (effects.count) {
            strings_add(arena, sentences, "With %s, %s.", what_if->change, text_of(&effects));
        } else {
            strings_add(arena, what_if->untried ? &untried : &unchanged, "%s", what_if->change);
        }
    }
    if (all && unchanged.count) {
        strings_add(arena, sentences, "The verdict is the same with %s.",
                    names_join(arena, unchanged.items, unchanged.count));
    }
    if (all && untried.count) {
        strings_add(arena, sentences, "The job could not be run with %s.",
                    names_join(arena, untried.items, untried.count));
    }
}

static void add_matching_price(Arena *arena, const Comparison *comparison, Strings *sentences) {
    const Lead *lead = &comparison->leads[comparison->money];
    const Offer *best = &comparison->offers.items[lead->best], *next = &comparison->offers.items[lead->next];
    double factor = offer_matching_factor(next, comparison->money, offer_measure(best, comparison->money));
    bool rents = basis_is_rent(measure_basis(comparison->money, next->economics));
    double usd = rents ? next->projection->prices.rent_usd_per_h : next->projection->prices.price_usd;
    if (factor > 0 && factor < 1 - LEAST_SAVING) {
        strings_add(arena, sentences, "%s would lead below %s%s, a discount of %.0f%%.", next->label,
                    money_text(arena, comparison->currency, factor * usd), rents ? " an hour" : "",
                    100 * (1 - factor));
    }
}

/* The leader if workload `w` had this share of the time, and the others kept their proportions. */
static int leader_at_share(Arena *arena, const Comparison *comparison, int w, double share) {
    Workloads mix = comparison->workloads;
    double rest = 1 - mix.items[w].share;
    bool by_share = workloads_by_share(&mix);
    mix.items = arena_copy(arena, mix.items, (size_t)mix.count, sizeof(Workload));
    for (int i = 0; i < mix.count; i++) {
        mix.items[i].share = fmax(DBL_EPSILON, i == w     ? share
                                               : by_share ? mix.items[i].share * (1 - share) / rest
                                                          : 0);
    }
    Offers offers = offers_of(arena, &comparison->study, &mix);
    return offers_lead(arena, &offers, NO_LIMITS, comparison_goal(comparison)).best;
}

static void add_other_mixes(Arena *arena, const Comparison *comparison, Strings *sentences) {
    const Workloads *mix = &comparison->workloads;
    for (int w = 0; w < mix->count && mix->count > 1; w++) {
        int from = workloads_by_share(mix) ? (int)(mix->items[w].share * SHARE_STEPS) + 1 : SHARE_STEPS;
        for (int step = from; step <= SHARE_STEPS; step++) {
            int leader = leader_at_share(arena, comparison, w, (double)step / SHARE_STEPS);
            if (leader != comparison->leads[comparison_goal(comparison)].best && leader != NO_ROW) {
                strings_add(arena, sentences, "With %s %s, %s would lead.", mix->items[w].name,
                            step == SHARE_STEPS
                                ? "alone"
                                : arena_format(arena, "at %d%% of the time", 100 * step / SHARE_STEPS),
                            offer_label(comparison, leader));
                break;
            }
        }
    }
}

static const char *mix_sentence(Arena *arena, const Workloads *mix) {
    Strings parts = {0};
    for (int w = 0; w < mix->count; w++) {
        const Workload *workload = &mix->items[w];
        strings_add(arena, &parts, "'%s'%s", workload->name,
                    workload->share > 0 ? arena_format(arena, " (%.0f%% of the time)", 100 * workload->share)
                                        : "");
    }
    return workloads_by_share(mix)
               ? arena_format(arena, "The work is what the fastest does in %.0f days of %s.",
                              MIX_REFERENCE_S / DAY_S, text_joined(arena, parts))
               : arena_format(arena, "The work is %s, one after another.", text_joined(arena, parts));
}

static const char *job_sentence(Arena *arena, const Comparison *comparison, const Result *leader) {
    const Study *study = &comparison->study;
    if (leader->scenario.job.kind->priced_by_the_token) {
        return arena_format(arena, "%s, with the same demands on each.", leader->scenario.job.model.name);
    }
    if (leader->scenario.job.kind->batch_key) {
        return arena_format(arena, "%s on %s.", leader->scenario.job.model.name,
                            work_text(arena, leader->projection->work));
    }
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

Strings comparison_remarks(Arena *arena, const Comparison *comparison, bool all) {
    Strings sentences = {0};
    const Result *leader = study_leading_result(&comparison->study);
    if (leader) {
        ARRAY_PUSH(arena, &sentences,
                   workloads_are_mix(&comparison->workloads) ? mix_sentence(arena, &comparison->workloads)
                                                             : job_sentence(arena, comparison, leader));
    }
    for (int row = 0; all && row < comparison->study.count; row++) {
        const StudyPoint *point = &comparison->study.items[row];
        if (point_fits(point) && scaling_remark(arena, point->result)) {
            strings_add(arena, &sentences, "%s", scaling_remark(arena, point->result));
        }
    }
    if (comparison->quoted && !limits_any(comparison->limits) &&
        comparison->leads[MEASURE_TIME].next != NO_ROW) {
        if (comparison->leads[comparison->money].next != NO_ROW) {
            add_matching_price(arena, comparison, &sentences);
        }
        add_other_mixes(arena, comparison, &sentences);
    }
    add_what_ifs(arena, comparison, all, &sentences);
    return sentences;
}
