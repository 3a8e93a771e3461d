#include "analysis/studies/compare/comparison.h"

#include <string.h>

#define LONGEST_DIFFERENCE 40

double point_measure(const StudyPoint *point, Measure measure) {
    return measure == MEASURE_TIME ? point->result->projection->time_s : point->result->projection->cost_usd;
}

bool point_qualifies(const StudyPoint *point, Limits limits) {
    return point_fits(point) && point_measure(point, MEASURE_TIME) <= limits.deadline_s &&
           (isinf(limits.budget_usd) || point_measure(point, MEASURE_COST) <= limits.budget_usd);
}

Lead lead_between(const Study *study, int best, int next, Measure measure) {
    Lead lead = {.best = best, .next = next};
    if (next == NO_ROW) {
        return lead;
    }
    const Result *result = study->items[best].result;
    const JobProjection *projection = result->projection;
    const EconomicsSpec *economics = &result->scenario.economics;
    double other = point_measure(&study->items[next], measure);
    lead.saving = other > 0 ? 1 - point_measure(&study->items[best], measure) / other : 0;
    lead.error = range_speed_up_error(&projection->range, &study->items[next].result->projection->range);
    /* Only the part of a cost that grows with time is in doubt. */
    double slower_s = projection->time_s * (1 + lead.error);
    Costs costs = costs_of(economics, &projection->prices, projection->power.facility_w, slower_s);
    lead.too_close = (measure == MEASURE_TIME ? slower_s : costs.job_usd[economics->basis]) >= other;
    return lead;
}

Lead lead_of(const Study *study, Limits limits, Measure measure) {
    int best = NO_ROW, next = NO_ROW;
    for (int i = 0; i < study->count; i++) {
        double value =
            point_qualifies(&study->items[i], limits) ? point_measure(&study->items[i], measure) : NAN;
        if (isnan(value)) {
            continue;
        }
        if (best == NO_ROW || value < point_measure(&study->items[best], measure)) {
            next = best;
            best = i;
        } else if (next == NO_ROW || value < point_measure(&study->items[next], measure)) {
            next = i;
        }
    }
    return lead_between(study, best, next, measure);
}

int study_common_batch(const Study *study) {
    int batch = 0;
    for (int i = 0; i < study->count; i++) {
        const Result *result = study->items[i].result;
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

/* Entries that share a name are told apart by a key, or else by their places. */
static const char *label_of(Arena *arena, const Scenarios *scenarios, const Node *const *written, int index,
                            const Study *earlier) {
    const char *name = scenarios->items[index].cluster_name, *difference = NULL;
    for (int i = 0; i < scenarios->count && !difference; i++) {
        if (i != index && strcmp(scenarios->items[i].cluster_name, name) == 0) {
            difference = first_difference(arena, written[index], written[i]);
        }
    }
    const char *label = difference ? arena_format(arena, "%s (%s)", name, difference) : name;
    for (int i = 0; i < earlier->count; i++) {
        if (strcmp(earlier->items[i].label, label) == 0) {
            return arena_format(arena, "%s #%d", label, index + 1);
        }
    }
    return label;
}

bool comparison_start(Arena *arena, const Scenarios *scenarios, Limits limits, Comparison *comparison,
                      Error *error) {
    const EconomicsSpec *first = &scenarios->items[0].economics;
    *comparison = (Comparison){.limits = limits, .basis = first->basis};
    ARRAY(const Node *) written = {0};
    for (int i = 0; i < scenarios->count; i++) {
        ARRAY_PUSH(arena, &written, scenario_write(arena, &scenarios->items[i]));
    }
    for (int i = 0; i < scenarios->count; i++) {
        const EconomicsSpec *economics = &scenarios->items[i].economics;
        if (economics->basis != first->basis) {
            return key_error(error, &(GIVEN(economics, basis) ? economics : first)->origin, "basis",
                             "one cluster is costed as %s and another as %s; set the basis once, at the top "
                             "level, so that the rows compare",
                             basis_names[first->basis], basis_names[economics->basis]);
        }
        const char *label = label_of(arena, scenarios, written.items, i, &comparison->study);
        study_add(arena, &comparison->study, label, &scenarios->items[i]);
    }
    return true;
}

void comparison_judge(Comparison *comparison) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        comparison->leads[measure] = lead_of(&comparison->study, comparison->limits, measure);
    }
}

const Result *study_leading_result(const Study *study) {
    int fastest = lead_of(study, NO_LIMITS, MEASURE_TIME).best;
    for (int row = 0; fastest == NO_ROW && row < study->count; row++) {
        fastest = study->items[row].result ? row : NO_ROW;
    }
    return fastest == NO_ROW ? NULL : study->items[fastest].result;
}
