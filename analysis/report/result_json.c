#include "analysis/report/result_json.h"

#include <math.h>
#include <string.h>

#include "analysis/answer/advice/advice.h"
#include "analysis/report/agreement.h"
#include "analysis/report/kind_report.h"
#include "analysis/report/projection_json.h"
#include "analysis/report/result_verdict.h"
#include "analysis/run/bottleneck.h"
#include "models/parallel/plan.h"

static json_t *accounts_json(const Accounts *accounts) {
    json_t *object = json_object();
    for (int account = 0; account < ACCOUNT_COUNT; account++) {
        json_object_set_new(object, account_names[account], number_json(accounts->seconds[account]));
    }
    return object;
}

static json_t *memory_json(const Result *result) {
    const MemoryReport *memory = &result->memory;
    json_t *parts = json_object();
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        json_object_set_new(parts, pool_names[pool], count_json(memory->parts_bytes[pool]));
    }
    json_object_set_new(parts, "allocator_cache", count_json(memory->cached_bytes));
    json_object_set_new(parts, "runtime", count_json(memory->runtime_bytes));
    return json_pack("{so so sb so so so so so so so}", "used_bytes", count_json(result_used_bytes(result)),
                     "headroom", number_json(result->headroom), "tight", result->tight, "allocated_bytes",
                     count_json(memory->allocated_bytes), "needed_bytes", count_json(memory->needed_bytes),
                     "total_bytes", count_json(memory->total_bytes), "capacity_bytes",
                     count_json(memory->capacity_bytes), "parts_bytes", parts, "host_bytes",
                     count_json(memory->host_bytes), "host_capacity_bytes",
                     count_json(memory->host_capacity_bytes));
}

static json_t *choice_json(const Choice *choice) {
    if (!choice->searched) {
        return json_null();
    }
    json_t *tight = choice->tight_plan ? json_pack("{ss so so}", "plan", choice->tight_plan, "speedup",
                                                   number_json(choice->tight_speedup), "headroom",
                                                   number_json(choice->tight_headroom))
                                       : json_null();
    return json_pack("{so sb si si so}", "most_time_missed", number_json(choice->most_time_missed),
                     "unfinished", choice->unfinished, "plans_considered", choice->listed, "plans_simulated",
                     choice->simulated, "without_headroom", tight);
}

static json_t *links_json(const Result *result) {
    json_t *list = json_array();
    for (int i = 0; i < result->links.count; i++) {
        const LinkUse *use = &result->links.items[i];
        json_array_append_new(list, json_pack("{ss ss so}", "kind", use->kind, "name", use->name,
                                              "utilisation", number_json(use->busy)));
    }
    return list;
}

static json_t *verdict_json(Arena *arena, const Result *result) {
    Strings faults = faults_verdict(arena, result), verdict = result_verdict(arena, result);
    json_t *sentences = sentences_json(&faults), *rest = sentences_json(&verdict);
    json_array_extend(sentences, rest);
    json_decref(rest);
    return sentences;
}

json_t *result_json(Arena *arena, const Result *result) {
    const Scenario *scenario = &result->scenario;
    const ModelFigures *model = &result->model;
    json_t *steps = json_array();
    for (int i = 0; i < result->step_times_s.count; i++) {
        json_array_append_new(steps, number_json(result->step_times_s.items[i]));
    }
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"verdict", verdict_json(arena, result)},
        {"cluster", json_string(scenario->cluster_name)},
        {"gpus", json_integer(result->gpus)},
        {"plan", json_string(plan_text(arena, &scenario->job))},
        {"fits", json_boolean(result->memory.fits)},
        {"admitted", json_boolean(!result->refusal)},
        {"search", choice_json(&result->choice)},
        {"step_time_s", number_json(result->step_time_s)},
        {"samples_per_s", number_json(result->samples_per_s)},
        {"tokens_per_s", number_json(model->tokens_per_sample ? result->tokens_per_s : NAN)},
        {"mfu", number_json(result->mfu)},
        {"scaling_efficiency", number_json(result->scaling_efficiency)},
        {"bottleneck", json_string(result->bottleneck)},
        {"bottleneck_account", json_string(account_names[bottleneck_account(result)])},
        {"cpu_cores_needed", result->cpu_cores_needed ? json_integer(result->cpu_cores_needed) : json_null()},
        {"advice", advice_json(result->advice)},
        {"breakdown_s", accounts_json(&result->breakdown)},
        {"critical_path_s", accounts_json(&result->critical_path)},
        {"step_times_s", steps},
        {"gpu_utilisation", number_json(result->activity.kernels)},

        {"busiest_links", links_json(result)},
        {"memory", memory_json(result)},
        {"model",
         json_pack("{ss so so so}", "name", scenario->job.model.name, "parameters",
                   count_json(model->parameters), "active_parameters", count_json(model->active_parameters),
                   "forward_flops_per_sample", number_json(model->forward_flops_per_sample))},
        {"measured", agreement_json(result)},
        {"engine", json_pack("{sI si}", "events", (json_int_t)result->events, "simulated_ranks",
                             result->simulated_ranks)},

    };
    json_t *document = json_object();
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (strcmp(fields[i].name, "busiest_links") == 0) {
            result_add_kind_json(arena, result, document);
        }
        if (strcmp(fields[i].name, "model") == 0) {
            json_object_update_new(document, projection_json(result));
        }
        json_object_set_new(document, fields[i].name, fields[i].value);
    }
    json_with_notes(document, "assumptions", &scenario->assumptions);
    json_with_notes(document, "notes", &scenario->notes);
    json_object_set_new(document, "scenario", tree_to_json(scenario_write(arena, scenario)));
    return document;
}
