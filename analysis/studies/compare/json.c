/* A comparison as `compare --json` prints it. */
#include "sim/base/json.h"
#include "analysis/studies/compare/verdict.h"
#include "analysis/studies/compare/what_if.h"
#include "analysis/studies/study_table.h"

static json_t *lead_json(const Comparison *comparison, const Lead *lead) {
    if (lead->best == NO_ROW) {
        return json_null();
    }
    bool rivalled = lead->next != NO_ROW;
    return json_pack("{ss si ss? so so sb ss? sb}", "label", offer_label(comparison, lead->best), "index",
                     lead->best, "next_label", rivalled ? offer_label(comparison, lead->next) : NULL,
                     "saving", number_json(rivalled ? lead->saving : NAN), "speed_up_error",
                     number_json(rivalled ? lead->error : NAN), "too_close_to_call", lead_is_close(lead),
                     "rival_label", lead_is_close(lead) ? offer_label(comparison, lead->rival) : NULL,
                     "search_unfinished", lead->unfinished);
}

static json_t *ranking_json(Arena *arena, const Comparison *comparison) {
    Measure goal = comparison_goal(comparison), money = comparison->money;
    IntList ranked = offers_ranked(arena, &comparison->offers, comparison->limits, goal);
    json_t *rows = json_array();
    for (int place = 0; place < ranked.count; place++) {
        const Offer *best = &comparison->offers.items[ranked.items[0]],
                    *offer = &comparison->offers.items[ranked.items[place]];
        const Prices *prices = &offer->projection->prices;
        json_array_append_new(
            rows,
            json_pack("{ss si so so so so so}", "label", offer->label, "index", ranked.items[place], "time_s",
                      number_json(offer->projection->time_s), "cost_usd",
                      number_json(offer_measure(offer, money)), "price_usd", number_json(prices->price_usd),
                      "rent_usd_per_h", number_json(prices->rent_usd_per_h), "matching_price_factor",
                      number_json(offer_matching_factor(offer, money, offer_measure(best, money)))));
    }
    return json_pack("{ss ss so so}", "by", goal == MEASURE_TIME ? "time" : "cost", "cost_basis",
                     basis_names[money == MEASURE_OWNED ? BASIS_OWNED : comparison->basis], "lead",
                     lead_json(comparison, &comparison->leads[goal]), "offers", rows);
}

json_t *comparison_json(Arena *arena, const Comparison *comparison) {
    json_t *changes = json_array();
    for (int i = 0; i < comparison->what_ifs.count; i++) {
        const WhatIf *what_if = &comparison->what_ifs.items[i];
        bool flips = what_if_flips(comparison, what_if, MEASURE_TIME) ||
                     what_if_flips(comparison, what_if, comparison->money);
        json_array_append_new(changes,
                              json_pack("{ss sb so so ss?}", "change", what_if->change, "flips", flips,
                                        "fastest", lead_json(comparison, &what_if->leads[MEASURE_TIME]),
                                        "cheapest", lead_json(comparison, &what_if->leads[MEASURE_COST]),
                                        "reason", what_if->untried));
    }
    const Study *study = &comparison->study;
    Strings verdict = comparison_verdict(arena, comparison),
            remarks = comparison_remarks(arena, comparison, true);
    json_t *document = json_pack(
        "{so so ss so so so so so so sb sb}", "verdict", sentences_json(&verdict), "remarks",
        sentences_json(&remarks), "cost_basis", basis_names[comparison->basis], "deadline_s",
        number_json(comparison->limits.deadline_s), "budget_usd", number_json(comparison->limits.budget_usd),
        "fastest", lead_json(comparison, &comparison->leads[MEASURE_TIME]), "cheapest",
        lead_json(comparison, &comparison->leads[MEASURE_COST]), "ranking", ranking_json(arena, comparison),
        "what_if", changes, "mixed", workloads_are_mix(&comparison->workloads), "interrupted",
        comparison->interrupted || study_count(study, POINT_UNFINISHED) > 0);
    json_with_notes(document, "assumptions", &comparison->assumptions);
    json_object_update_new(document, study_json(arena, study));
    return document;
}
