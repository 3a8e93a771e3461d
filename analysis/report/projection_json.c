#include "analysis/report/projection_json.h"

#include <math.h>

#include "analysis/cost/projection.h"
#include "sim/base/json.h"

typedef struct {
    const char *name;
    double value;
} Figure;

/* Adds `figures`, which end in {0}, to `object`. */
static json_t *with_figures(json_t *object, const Figure *figures) {
    for (; figures->name; figures++) {
        json_object_set_new(object, figures->name, number_json(figures->value));
    }
    return object;
}

static json_t *job_json(const Outlook *outlook) {
    return with_figures(
        json_pack("{sb ss}", "length_stated", outlook->work.stated, "unit", outlook->work.unit),
        (Figure[]){{"amount", outlook->work.amount},
                   {"steps", outlook->steps},
                   {"time_s", outlook->time_s},
                   {"days", outlook->time_s / DAY_S},
                   {0}});
}

static json_t *range_json(const Result *result) {
    const Outlook *outlook = result->outlook;
    const Range *range = &outlook->range;
    json_t *reasons = json_array();
    for (int i = 0; i < range->doubts.count; i++) {
        json_array_append_new(reasons, json_string(range->doubts.items[i].reason));
    }
    return with_figures(json_pack("{si so}", "checked_runs", range->runs, "widened_because", reasons),
                        (Figure[]){{"coverage", RANGE_COVERAGE},
                                   {"error", range->error},
                                   {"step_time_low_s", result->step_time_s * range->low},
                                   {"step_time_high_s", result->step_time_s * range->high},
                                   {"time_low_s", outlook->time_low_s},
                                   {"time_high_s", outlook->time_high_s},
                                   {"cost_low_usd", outlook->cost_low_usd},
                                   {"cost_high_usd", outlook->cost_high_usd},
                                   {0}});
}

static json_t *power_json(const Result *result) {
    const Outlook *outlook = result->outlook;
    const Power *power = &outlook->power;
    double tokens = result->model.tokens_per_sample ? outlook->work.amount : NAN;
    return with_figures(json_object(),
                        (Figure[]){{"mean_w", power->mean_w},
                                   {"gpus_w", power->gpus_w},
                                   {"hosts_w", power->hosts_w},
                                   {"network_w", power->network_w},
                                   {"facility_w", power->facility_w},
                                   {"rated_w", power->rated_w},
                                   {"pue", result->scenario.economics.pue},
                                   {"energy_kwh", outlook->energy_kwh},
                                   {"tokens_per_kwh", tokens / outlook->energy_kwh},
                                   {"samples_per_kwh", outlook->work.samples / outlook->energy_kwh},
                                   {"cooling_btu_per_h", power->mean_w * BTU_PER_WATT_HOUR},
                                   {"node_circuit_a", power->node_circuit_a},
                                   {0}});
}

static json_t *cost_json(const Result *result) {
    const Outlook *outlook = result->outlook;
    const Costs *costs = &outlook->costs;
    const Prices *prices = &outlook->prices;
    return with_figures(json_pack("{ss ss ss}", "basis", basis_names[result->scenario.economics.basis],
                                  "rent_source", prices->rent_source, "price_source", prices->price_source),
                        (Figure[]){{"job_usd", outlook->cost_usd},
                                   {"step_usd", outlook->cost_usd / outlook->steps},
                                   {"on_demand_usd", costs->job_usd[BASIS_ON_DEMAND]},
                                   {"reserved_usd", costs->job_usd[BASIS_RESERVED]},
                                   {"spot_usd", costs->job_usd[BASIS_SPOT]},
                                   {"owned_usd", costs->job_usd[BASIS_OWNED]},
                                   {"purchase_usd", costs->job_usd[BASIS_PURCHASE]},
                                   {"electricity_usd", costs->electricity_usd},
                                   {"rent_usd_per_h", prices->rent_usd_per_h},
                                   {"price_usd", prices->price_usd},
                                   {"network_price_usd", prices->network_price_usd},
                                   {"ownership_usd", costs->ownership_usd},
                                   {"break_even_utilisation", costs->break_even},
                                   {0}});
}

static json_t *reliability_json(const Outlook *outlook) {
    const Goodput *goodput = &outlook->goodput;
    const FailureModel *model = &outlook->failure_model;
    return with_figures(json_object(), (Figure[]){{"goodput", goodput->goodput},
                                                  {"failures", outlook->time_s / model->mtbf_s},
                                                  {"job_mtbf_s", model->mtbf_s},
                                                  {"checkpoint_write_s", model->write_s},
                                                  {"checkpoint_interval_s", goodput->interval_s},
                                                  {"best_checkpoint_interval_s", goodput->best_interval_s},
                                                  {"best_goodput", goodput->best_goodput},
                                                  {"checkpoints_s", goodput->writing * outlook->time_s},
                                                  {"repeated_work_s", goodput->repeating * outlook->time_s},
                                                  {"restarts_s", goodput->restarting * outlook->time_s},
                                                  {0}});
}

static json_t *faults_json(const Result *result) {
    const Result *healthy = result->healthy;
    return with_figures(json_object(),
                        (Figure[]){{"healthy_step_time_s", healthy->step_time_s},
                                   {"slowdown", result->step_time_s / healthy->step_time_s - 1},
                                   {"lost_gpus", result_lost_gpus(result)},
                                   {"extra_time_s", result->outlook->time_s - healthy->outlook->time_s},
                                   {"extra_cost_usd", result->outlook->cost_usd - healthy->outlook->cost_usd},
                                   {0}});
}

json_t *outlook_json(const Result *result) {
    const Outlook *outlook = result ? result->outlook : NULL;
    return json_pack("{so? so? so? so? so? so?}", "job", outlook ? job_json(outlook) : NULL, "range",
                     outlook ? range_json(result) : NULL, "power", outlook ? power_json(result) : NULL,
                     "cost", outlook ? cost_json(result) : NULL, "reliability",
                     outlook && result->scenario.reliability.enabled ? reliability_json(outlook) : NULL,
                     "faults", outlook && result->healthy ? faults_json(result) : NULL);
}
