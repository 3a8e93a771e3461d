#include "analysis/studies/compare/what_if.h"

#include <string.h>

#include "topologies/system.h"

#define BATCH_FACTOR 4

typedef struct {
    Arena *arena;
    Comparison *comparison;
} Changer;

static bool contends(const Comparison *comparison, int offer) {
    const Lead *speed = &comparison->leads[MEASURE_TIME], *money = &comparison->leads[comparison->money];
    return offer == speed->best || offer == speed->next || offer == money->best || offer == money->next;
}

/* Sets `key` for the contenders, of which only `changed_offer` differs unless that is NO_ROW. */
static bool add_change(const Changer *changer, const char *change, const char *key, const char *value,
                       int changed_offer, Error *error) {
    Arena *arena = changer->arena;
    const Study *study = &changer->comparison->study;
    Workloads workloads = changer->comparison->workloads;
    WhatIf what_if = {.change = change};
    Scenarios scenarios = {0};
    if (!workloads_set(arena, &workloads, key, tree_scalar(arena, value, false), error) ||
        !workloads_scenarios(arena, &workloads, &scenarios, error)) {
        if (error->kind == ERROR_SYSTEM) {
            return false;
        }
        what_if.untried = arena_format(arena, "%s", error->message);
    }
    for (int row = 0; !what_if.untried && row < study->count; row++) {
        StudyPoint point = {.label = study->items[row].label, .varied = study->items[row].varied};
        int offer = row / workloads.count;
        if (contends(changer->comparison, offer)) {
            bool changed = changed_offer == NO_ROW || changed_offer == offer;
            point.scenario = &scenarios.items[row];
            point = changed ? point : study->items[row];
        }
        ARRAY_PUSH(arena, &what_if.study, point);
    }
    ARRAY_PUSH(arena, &changer->comparison->what_ifs, what_if);
    return true;
}

static bool change_batch(const Changer *changer, Error *error) {
    int batch = study_common_batch(&changer->comparison->study);
    const double batches[] = {floor((double)batch / BATCH_FACTOR), (double)batch * BATCH_FACTOR};
    for (int i = 0; i < COUNT_OF(batches); i++) {
        const char *value = arena_format(changer->arena, "%.0f", batches[i]);
        if (batches[i] > 0 &&
            !add_change(changer, arena_format(changer->arena, "a global batch of %s", value),
                        "training.global_batch", value, NO_ROW, error)) {
            return false;
        }
    }
    return true;
}

static bool change_stack(const Changer *changer, Error *error) {
    const Study *study = &changer->comparison->study;
    const Job *job = &study->items[0].scenario->job;
    for (int row = 1; row < study->count; row++) {
        const Job *other = &study->items[row].scenario->job;
        if (!job_trains(job) || !job_trains(other) || strcmp(other->stack.name, job->stack.name) != 0) {
            return true; /* there is no stack, or the stacks are what is being compared */
        }
    }
    const char *name =
        model_traits(&job->model).splittable ? job->stack.transformer_alternative : job->stack.alternative;
    Stack stack;
    if (!stack_read(changer->arena, tree_scalar(changer->arena, name, true), NULL, &stack, error)) {
        return false;
    }
    return add_change(changer, stack.label, "software.stack", name, NO_ROW, error);
}

static bool change_compiler(const Changer *changer, Error *error) {
    const Study *study = &changer->comparison->study;
    bool compiled = study->items[0].scenario->job.software.compile;
    for (int row = 0; row < study->count; row++) {
        const Job *job = &study->items[row].scenario->job;
        if (GIVEN(&job->software, compile) || job->software.compile != compiled || !job->kind->has_bounds) {
            return true;
        }
    }
    const char *value = compiled ? "false" : "true";
    return add_change(changer, arena_format(changer->arena, "software.compile=%s", value), "software.compile",
                      value, NO_ROW, error);
}

/* A wiring that the scenario states, or that comes with a named system, is not in doubt. */
static bool change_wiring(const Changer *changer, int offer, Error *error) {
    const Comparison *comparison = changer->comparison;
    const StudyPoint *point = &comparison->study.items[(ptrdiff_t)offer * comparison->workloads.count];
    const Cluster *cluster = &point->scenario->job.cluster;
    if (GIVEN(cluster, interconnect) || cluster->system || cluster->gpus_per_node == 1) {
        return true;
    }
    bool bridges = cluster->interconnect == INTERCONNECT_PCIE && device_takes_bridge(&cluster->gpu);
    if (!bridges && cluster->interconnect != INTERCONNECT_NVLINK_MESH) {
        return true;
    }
    Interconnect other = bridges ? INTERCONNECT_NVLINK_PAIRS : INTERCONNECT_NVSWITCH;
    Board board;
    if (!board_choose(changer->arena, &cluster->gpu, &other, cluster->gpus_per_node, &board, error)) {
        return false;
    }
    if (board.slots > 0) {
        return add_change(changer,
                          arena_format(changer->arena, "%s on %s", comparison->offers.items[offer].label,
                                       bridges ? "NVLink bridges" : "NVSwitch"),
                          arena_format(changer->arena, "clusters.%d.interconnect", offer),
                          interconnect_names[other], offer, error);
    }
    return true;
}

static bool is_pending(const StudyPoint *point) {
    return point->scenario && point->state == POINT_UNFINISHED;
}

/* As one study, so that every core has work. */
static bool run_changes(Arena *arena, const Workers *workers, Comparison *comparison, Error *error) {
    Study pending = {0};
    ARRAY(StudyPoint *) homes = {0};
    for (int i = 0; i < comparison->what_ifs.count; i++) {
        const Study *study = &comparison->what_ifs.items[i].study;
        for (int row = 0; row < study->count; row++) {
            if (is_pending(&study->items[row])) {
                ARRAY_PUSH(arena, &pending, study->items[row]);
                ARRAY_PUSH(arena, &homes, &study->items[row]);
            }
        }
    }
    if (!study_run(arena, &pending, workers, error)) {
        return false;
    }
    for (int i = 0; i < homes.count; i++) {
        *homes.items[i] = pending.items[i];
    }
    return true;
}

static void judge_change(Arena *arena, const Workloads *workloads, WhatIf *what_if) {
    for (int row = 0; row < what_if->study.count; row++) {
        const StudyPoint *point = &what_if->study.items[row];
        if (is_pending(point) || point->state == POINT_IMPOSSIBLE) {
            what_if->untried = point->reason ? point->reason : "interrupted";
        }
    }
    what_if->offers = what_if->untried ? (Offers){0} : offers_of(arena, &what_if->study, workloads);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        what_if->leads[measure] = offers_lead(arena, &what_if->offers, NO_LIMITS, measure);
    }
}

bool comparison_try_changes(Arena *arena, const Workers *workers, Comparison *comparison, Error *error) {
    if (comparison->leads[MEASURE_TIME].next == NO_ROW) {
        return true;
    }
    Changer changer = {arena, comparison};
    bool has_batch =
        !comparison->study.items[0].scenario->job.kind->batch_key && comparison->workloads.count == 1;
    if ((has_batch && !change_batch(&changer, error)) || !change_stack(&changer, error) ||
        !change_compiler(&changer, error)) {
        return false;
    }
    for (int offer = 0; offer < comparison->offers.count; offer++) {
        if (contends(comparison, offer) && !change_wiring(&changer, offer, error)) {
            return false;
        }
    }
    if (!run_changes(arena, workers, comparison, error)) {
        return false;
    }
    for (int i = 0; i < comparison->what_ifs.count; i++) {
        judge_change(arena, &comparison->workloads, &comparison->what_ifs.items[i]);
    }
    return true;
}

bool what_if_flips(const Comparison *comparison, const WhatIf *what_if, Measure measure) {
    const Lead *before = &comparison->leads[measure], *after = &what_if->leads[measure];
    return !what_if->untried && after->best != before->best &&
           !(lead_is_close(before) && lead_is_close(after));
}
