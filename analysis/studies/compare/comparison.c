#include "analysis/studies/compare/comparison.h"

#include <string.h>

#define LONGEST_DIFFERENCE 40

double point_measure(const StudyPoint *point, Measure measure) {
    Offer offer = {.projection = point->result->projection, .economics = &point->result->scenario.economics};
    return offer_measure(&offer, measure);
}

bool point_qualifies(const StudyPoint *point, Limits limits) {
    Offer offer = offer_of_point(point);
    return offer_qualifies(&offer, limits);
}

const Result *study_leading_result(const Study *study) {
    const StudyPoint *leader = NULL;
    for (int row = 0; row < study->count; row++) {
        const StudyPoint *point = &study->items[row];
        bool leads =
            point->result && (!leader || (point_fits(point) &&
                                          (!point_fits(leader) || point_measure(point, MEASURE_TIME) <
                                                                      point_measure(leader, MEASURE_TIME))));
        leader = leads ? point : leader;
    }
    return leader ? leader->result : NULL;
}

int study_common_batch(const Study *study) {
    bool any_fits = false;
    for (int i = 0; i < study->count; i++) {
        any_fits |= point_fits(&study->items[i]);
    }
    int batch = 0;

    for (int i = 0; i < study->count; i++) {
        const Result *result = point_fits(&study->items[i]) || !any_fits ? study->items[i].result : NULL;
        if (result && batch && batch != result->scenario.job.training.global_batch) {
            return 0;
        }
        batch = result ? result->scenario.job.training.global_batch : batch;
    }
    return batch;
}

/* The first value of `own` that `other` lacks, as "interconnect pcie"; or NULL. */
static const char *first_difference(Arena *arena, const Node *own, const Node *other) {
    if (own->kind == NODE_SCALAR) {
        bool same = other && other->text && strcmp(own->text, other->text) == 0;
        return same ? NULL : arena_format(arena, "%s %.*s", own->key, LONGEST_DIFFERENCE, own->text);
    }
    for (int i = 0; own->kind == NODE_MAP && i < own->children.count; i++) {
        const Node *child = own->children.items[i];
        const char *found = first_difference(arena, child, tree_get(other, child->key));
        if (found) {
            return found;
        }
    }
    return own->kind == NODE_LIST && !other ? own->key : NULL;
}

/* Clusters that share a name are told apart by a key, or else by their places. */
static Strings cluster_labels(Arena *arena, const Scenarios *scenarios, int stride) {
    Strings labels = {0};
    for (int own = 0; own < scenarios->count; own += stride) {
        const char *name = scenarios->items[own].cluster_name, *difference = NULL;
        for (int i = 0; i < scenarios->count && !difference; i += stride) {
            if (i != own && strcmp(scenarios->items[i].cluster_name, name) == 0) {
                difference = first_difference(arena, scenario_write(arena, &scenarios->items[own]),
                                              scenario_write(arena, &scenarios->items[i]));
            }
        }
        const char *label = difference ? arena_format(arena, "%s (%s)", name, difference) : name;
        label = strings_hold(&labels, label) ? arena_format(arena, "%s #%d", label, labels.count + 1) : label;
        ARRAY_PUSH(arena, &labels, label);
    }
    return labels;
}

static bool check_terms(Arena *arena, const EconomicsSpec *first, const EconomicsSpec *economics,
                        Error *error) {
    if (economics->basis != first->basis) {
        return key_error(error, &(GIVEN(economics, basis) ? economics : first)->origin, "basis",
                         "one cluster is costed as %s and another as %s; set the basis once, at the top "
                         "level, so that the rows compare",
                         basis_names[first->basis], basis_names[economics->basis]);
    }
    bool same = currency_per_usd(economics->currency) == currency_per_usd(first->currency) &&
                strcmp(currency_sign(arena, economics->currency), currency_sign(arena, first->currency)) == 0;
    return same ||
           key_error(error, &(economics->currency.code ? economics : first)->origin, "currency",
                     "the clusters differ in currency or exchange rate; set them once, at the top level");
}

bool comparison_start(Arena *arena, Workloads workloads, const Scenarios *scenarios, Limits limits,
                      Comparison *comparison, Error *error) {
    const EconomicsSpec *first = &scenarios->items[0].economics;
    *comparison =
        (Comparison){workloads, .limits = limits, .basis = first->basis, .currency = first->currency};
    Strings labels = cluster_labels(arena, scenarios, workloads.count);
    bool buys = false, rents = false;
    for (int i = 0; i < scenarios->count; i++) {
        const EconomicsSpec *economics = &scenarios->items[i].economics;
        if (!check_terms(arena, first, economics, error)) {
            return false;
        }
        buys |= economics_quotes_price(economics);
        rents |= economics_quotes_rent(economics);
        const char *cluster = labels.items[i / workloads.count],
                   *workload = workloads.items[i % workloads.count].name;
        StudyPoint *point = study_add(arena, &comparison->study,
                                      workload ? arena_format(arena, "%s: %s", cluster, workload) : cluster,
                                      &scenarios->items[i]);
        if (workload) {
            ARRAY_PUSH(arena, &point->varied, (VariedKey){"offer", tree_scalar(arena, cluster, true)});
            ARRAY_PUSH(arena, &point->varied, (VariedKey){"workload", tree_scalar(arena, workload, true)});
        }
    }
    comparison->quoted =
        buys || rents || scenarios->items[0].job.kind->priced_by_the_token || workloads_are_mix(&workloads);
    comparison->money =
        buys && !rents && !GIVEN(first, basis) && !limits_any(limits) ? MEASURE_OWNED : MEASURE_COST;
    return true;
}

static bool is_same_card(const Device *a, const Device *b) {
    return a->name && b->name && strcmp(a->name, b->name) == 0;
}

void comparison_judge(Arena *arena, Comparison *comparison) {
    comparison->offers = offers_of(arena, &comparison->study, &comparison->workloads);
    const StudyPoint *rows = comparison->study.items; /* a catalogue's are sorted, the best first */
    for (int row = 1; comparison->of_catalogue && row < comparison->study.count; row++) {
        comparison->offers.items[row].is_leaders_kin =
            is_same_card(&rows[row].scenario->job.cluster.gpu, &rows[0].scenario->job.cluster.gpu);
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        comparison->leads[measure] = offers_lead(arena, &comparison->offers, comparison->limits, measure);
    }
}

Measure comparison_goal(const Comparison *comparison) {
    if (limits_any(comparison->limits)) {
        return comparison->leads[MEASURE_COST].best == NO_ROW ? MEASURE_TIME
                                                              : limits_goal(comparison->limits);
    }
    return comparison->quoted && comparison->leads[comparison->money].next != NO_ROW ? comparison->money
                                                                                     : MEASURE_TIME;
}
