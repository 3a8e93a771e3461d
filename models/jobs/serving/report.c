/* A serving job's figures, as JSON and as tables. */
#include <math.h>

#include "models/jobs/serving/service.h"
#include "sim/base/figures.h"
#include "sim/base/json.h"
#include "sim/base/text.h"

static void set_latencies(json_t *object, const char *name, const Latencies *latencies) {
    const char *const endings[] = {"", "_p50", "_p90", "_p99"};
    const double seconds[] = {latencies->mean_s, latencies->p50_s, latencies->p90_s, latencies->p99_s};
    for (int i = 0; i < COUNT_OF(endings); i++) {
        char field[64];
        snprintf(field, sizeof field, "%s%s_s", name, endings[i]);
        json_object_set_new(object, field, number_json(seconds[i]));
    }
}

static json_t *service_json(const Job *job, const Service *service) {
    const InferenceSpec *inference = &job->inference;
    json_t *object = json_pack(
        "{so so so si so so}", "output_tokens_per_s",
        number_json(inference->task == TASK_EMBED ? NAN : service->requests_per_s * inference->output.mean),
        "prompt_tokens_per_s", number_json(service->requests_per_s * inference->prompt.mean),
        "requests_per_s", number_json(service->requests_per_s), "requests", service->load.requests,
        "concurrency", count_json(service->load.clients > 0 ? (double)service->load.clients : NAN),
        "share_on_target", number_json(service->share_on_target));
    set_latencies(object, "time_to_first_token", &service->first_token);
    set_latencies(object, "time_per_output_token", &service->output_token);
    set_latencies(object, "latency", &service->request);
    return object;
}

json_t *serving_json(const Job *job, const Measures *measures) {
    const ServingFigures *figures = measures->details;
    const BatcherOutcome *outcome = &figures->outcome;
    json_t *curve = json_array();
    for (int i = 0; i < figures->curve.count; i++) {
        json_array_append_new(curve, service_json(job, &figures->curve.items[i]));
    }
    json_t *object = service_json(job, &figures->service);
    json_object_update_new(
        object,
        json_pack("{sb so so si so si so so so so so}", "overloaded", serving_is_overloaded(figures),
                  "most_requests_per_s", number_json(figures->most_requests_per_s), "target_requests_per_s",
                  number_json(figures->target_requests_per_s), "replicas", job->parallel.data, "mean_batch",
                  number_json(outcome->batch_sum / outcome->iterations), "largest_batch",
                  outcome->largest_batch, "cache_tokens", count_json(figures->memory.cache_tokens),
                  "most_cache_tokens_used",
                  count_json(job->inference.task == TASK_EMBED ? NAN : outcome->most_cache_tokens),
                  "longest_context_tokens", count_json(figures->memory.longest_context), "preemptions",
                  count_json((double)outcome->preemptions * job->parallel.data), "curve", curve));
    return json_pack("{so}", job->kind->name, object);
}

static void add_latencies(Arena *arena, Panel *panel, const char *label, const Latencies *latencies) {
    const double seconds[] = {latencies->mean_s, latencies->p50_s, latencies->p90_s, latencies->p99_s};
    if (!isnan(latencies->mean_s)) {
        panel_cell(arena, panel, "%s", label);
        for (int i = 0; i < COUNT_OF(seconds); i++) {
            panel_cell(arena, panel, "%s", units_format(arena, seconds[i], UNIT_SECONDS));
        }
    }
}

static Panel latency_panel(Arena *arena, const Job *job, const ServingFigures *figures) {
    static const char *const headings[] = {"", "mean", "median", "90%", "99%"};
    const Service *service = &figures->service;
    const BatcherOutcome *outcome = &figures->outcome;
    const Load *load = &service->load;
    const char *arrivals =
        load->clients > 0 ? arena_format(arena, "from %s", text_counted(arena, load->clients, "client"))
        : load->requests_per_s > 0
            ? arena_format(arena, "at %s a second", figures_text(arena, load->requests_per_s))
            : "sent at once";
    Panel panel = {arena_format(arena, "Latency of %s %s, queueing included",
                                text_counted(arena, load->requests, "request"), arrivals),
                   .alignment = "lrrrr", .headings = headings};
    if (job->inference.task == TASK_GENERATE) {
        add_latencies(arena, &panel, "first token", &service->first_token);
        add_latencies(arena, &panel, "each later token", &service->output_token);
    }
    add_latencies(arena, &panel, "whole request", &service->request);
    panel.footnote =
        arena_format(arena, "A replica's batch is %s on average and %d at most.",
                     figures_text(arena, outcome->batch_sum / outcome->iterations), outcome->largest_batch);
    return panel;
}

static Panel curve_panel(Arena *arena, const Job *job, const ServingFigures *figures) {
    static const char *const generating[] = {"clients", "requests/s", "tokens/s", "first token",
                                             "each later token"};
    static const char *const embedding[] = {"clients", "requests/s", "tokens/s", "whole request"};
    bool generates = !isnan(figures->service.output_token.mean_s);
    Panel panel = {"Mean latency against throughput", .alignment = generates ? "rrrrr" : "rrrr",
                   .headings = generates ? generating : embedding};
    for (int i = 0; i < figures->curve.count; i++) {
        const Service *service = &figures->curve.items[i];
        panel_cell(arena, &panel, "%d", service->load.clients);
        panel_cell(arena, &panel, "%s", figures_text(arena, service->requests_per_s));
        panel_cell(arena, &panel, "%s",
                   figures_text(arena, service->requests_per_s * serving_request_tokens(job)));
        panel_cell(arena, &panel, "%s", units_format(arena, service->first_token.mean_s, UNIT_SECONDS));
        if (generates) {
            panel_cell(arena, &panel, "%s",
                       isnan(service->output_token.mean_s)
                           ? ""
                           : units_format(arena, service->output_token.mean_s, UNIT_SECONDS));
        }
    }
    return panel;
}

Panels serving_panels(Arena *arena, const Job *job, const Measures *measures) {
    const ServingFigures *figures = measures->details;
    Panels panels = {0};
    if (measures->fits) {
        ARRAY_PUSH(arena, &panels, latency_panel(arena, job, figures));
    }
    if (figures->curve.count > 1) {
        ARRAY_PUSH(arena, &panels, curve_panel(arena, job, figures));
    }
    return panels;
}
