#include "analysis/studies/sweep/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/studies/study_table.h"
#include "analysis/studies/sweep/shard.h"
#include "models/jobs/kinds.h"
#include "sim/base/names.h"

static double number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *kept_text(Arena *arena, const json_t *string) {
    const char *text = json_string_value(string);
    return text ? arena_copy(arena, text, strlen(text) + 1, 1) : "";
}

static const char *text_at(Arena *arena, const json_t *object, const char *key) {
    return kept_text(arena, json_object_get(object, key));
}

/* Which fields an object has, and which of them are numbers. */
static uint64_t shape_of(json_t *object, uint64_t shape) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        shape = fingerprint_add(shape, json_object_iter_key(at)) + json_is_number(json_object_iter_value(at));
    }
    return shape;
}

static void read_figures(Arena *arena, json_t *json, SweepRow *row) {
    const json_t *scenario = json_object_get(json, "scenario"), *memory = json_object_get(json, "memory");
    const json_t *job = json_object_get(json, "job"), *cost = json_object_get(json, "cost");
    const json_t *search = json_object_get(json, "search");
    const json_t *link = json_array_get(json_object_get(json, "busiest_links"), 0);
    int link_kind = names_find(text_at(arena, link, "kind"), link_kind_names, LINK_KIND_NONE);
    *row = (SweepRow){
        .fits = json_is_true(json_object_get(json, "fits")),
        .paced = json_is_true(json_object_get(json, "paced")),
        .label = text_at(arena, json, "label"),
        .reason = text_at(arena, json, "reason"),
        .shortfall = text_at(arena, json, "shortfall"),
        .model = text_at(arena, json_object_get(json, "model"), "name"),
        .cluster = text_at(arena, json, "cluster"),
        .plan = text_at(arena, json, "plan"),
        .bottleneck = text_at(arena, json, "bottleneck"),
        .network = text_at(arena, json, "network"),
        .software = text_at(arena, json, "software"),
        .gpus = number_at(json, "gpus"),
        .nodes = number_at(json_object_get(scenario, "cluster"), "nodes"),
        .global_batch = number_at(json_object_get(scenario, "training"), "global_batch"),
        .step_time_s = number_at(json, "step_time_s"),
        .kind = job_kind_of_json(json),
        .samples_per_s = number_at(json, "samples_per_s"),
        .tokens_per_s = number_at(json, "tokens_per_s"),
        .scaling_efficiency = number_at(json, "scaling_efficiency"),
        .price_usd = number_at(cost, "price_usd"),
        .memory_bytes =

            number_at(memory, json_object_get(memory, "used_bytes") ? "used_bytes" : "needed_bytes"),
        .most_time_missed =
            json_is_true(json_object_get(search, "unfinished")) ? number_at(search, "most_time_missed") : 0,
        .capacity_bytes = number_at(memory, "capacity_bytes"),
        .host_bytes = number_at(memory, "host_bytes"),
        .host_capacity_bytes = number_at(memory, "host_capacity_bytes"),
        .busiest_link = link_kind < 0 ? LINK_KIND_NONE : (LinkKind)link_kind,
        .busiest_link_use = number_at(link, "utilisation"),
        .job_time_s = number_at(job, "time_s"),
        .job_cost_usd = number_at(cost, "job_usd"),
        .job_amount = number_at(job, "amount"),
        .length_stated = json_is_true(json_object_get(job, "length_stated")),
        .job_unit = text_at(arena, job, "unit"),
        .currency = {json_object_get(cost, "currency") ? text_at(arena, cost, "currency") : NULL,
                     number_at(cost, "exchange_rate")},
        .cost_basis = text_at(arena, cost, "basis"),
        .assumptions = notes_of_json(arena, json, "assumptions"),
        .notes = notes_of_json(arena, json, "notes"),
        .shape = (uint32_t)shape_of(
            json, shape_of(json_object_get(json, "varied"), shape_of(json_object_get(json, "figures"), 0))),
    };
    json_t *texts = json_object_get(json, "figure_texts");
    for (void *at = json_object_iter(texts); at; at = json_object_iter_next(texts, at)) {
        ARRAY_PUSH(arena, &row->figure_headings, arena_format(arena, "%s", json_object_iter_key(at)));
        ARRAY_PUSH(arena, &row->figure_texts, kept_text(arena, json_object_iter_value(at)));
    }
    for (int account = 0; account < ACCOUNT_COUNT; account++) {
        row->breakdown_s[account] = number_at(json_object_get(json, "breakdown_s"), account_names[account]);
    }
}

bool row_read(Arena *arena, json_t *json, SweepRow *row) {
    read_figures(arena, json, row);
    const char *status = json_string_value(json_object_get(json, "status"));
    const json_t *point = json_object_get(json, "point");
    row->done = status && strcmp(status, point_state_names[POINT_DONE]) == 0;
    bool sound = row->done ? row->samples_per_s > 0 && row->step_time_s > 0 && row->gpus >= 1
                           : status && strcmp(status, point_state_names[POINT_IMPOSSIBLE]) == 0 && !row->fits;
    sound = sound && json_is_integer(point) && json_integer_value(point) >= 0 &&
            json_integer_value(point) <= INT32_MAX;
    row->point = sound ? (int)json_integer_value(point) : 0;
    char *text = sound ? text_of_json(json, 0) : NULL;
    json_decref(json);
    row->json = text ? arena_copy(arena, text, strlen(text) + 1, 1) : NULL;
    free(text);
    return row->json != NULL;
}

bool row_of_point(Arena *kept, Arena *scratch, const StudyPoint *point, int index, SweepRow *row) {
    json_t *json = json_pack("{si}", "point", index);
    json_object_update_new(json, point_json(scratch, point));
    if (point->state == POINT_DONE) {
        const Cluster *cluster = &point->scenario->job.cluster;
        json_object_update_new(
            json, json_pack("{ss ss?}", "software", software_sentence(scratch, point->result), "network",
                            cluster->nodes > 1 ? cluster_network_text(scratch, cluster) : NULL));
    }
    return row_read(kept, json, row);
}

json_t *row_json(const SweepRow *row) {
    return json_loads(row->json, 0, NULL);
}

bool row_document(Arena *arena, const SweepRow *row, const Node **document, Error *error) {
    if (!tree_parse(arena, row->label, row->json, strlen(row->json), document, error)) {
        return false;
    }
    *document = tree_get(*document, "scenario");
    return true;
}
