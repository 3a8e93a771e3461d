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

static json_t *job_json(const JobProjection *projection) {
    return with_figures(
        json_pack("{sb ss}", "length_stated", projection->work.stated, "unit", projection->work.unit),
        (Figure[]){{"amount", projection->work.amount},
                   {"steps", projection->steps},
                   {"time_s", projection->time_s},
                   {"days", projection->time_s / DAY_S},
                   {0}});
}

static json_t *range_json(const Result *result) {
    const JobProjection *projection = result->projection;
    const Range *range = &projection->range;
    json_t *reasons = json_array();
    for (int i = 0; i < range->doubts.count; i++) {
        json_array_append_new(reasons, json_string(range->doubts.items[i].reason));
    }
    return with_figures(json_pack("{si so}", "checked_runs", range->runs, "widened_because", reasons),
                        (Figure[]){{"coverage", RANGE_COVERAGE},
                                   {"error", range->error},
                                   {"step_time_low_s", result->step_time_s * range->low},
                                   {"step_time_high_s", result->step_time_s * range->high},
                                   {"time_low_s", projection->time_low_s},
                                   {"time_high_s", projection->time_high_s},
                                   {"cost_low_usd", projection->cost_low_usd},
                                   {"cost_high_usd", projection->cost_high_usd},
                                   {0}});
}

static json_t *power_json(const Result *result) {
    const JobProjection *projection = result->projection;
    const Power *power = &projection->power;
    double tokens = result->model.tokens_per_sample ? projection->work.amount : NAN;
    return with_figures(json_object(),
                        (Figure[]){{"mean_w", power->mean_w},
                                   {"gpus_w", power->gpus_w},
                                   {"hosts_w", power->hosts_w},
                                   {"network_w", power->network_w},
                                   {"facility_w", power->facility_w},
                                   {"rated_w", power->rated_w},
                                   {"pue", result->scenario.economics.pue},
                                   {"energy_kwh", projection->energy_kwh},
                                   {"million_tokens_kwh", 1e6 * projection->energy_kwh / tokens},
                                   {"tokens_per_kwh", tokens / projection->energy_kwh},
                                   {"samples_per_kwh", projection->work.samples / projection->energy_kwh},
                                   {"cooling_btu_per_h", power->mean_w * BTU_PER_WATT_HOUR},
                                   {"node_circuit_a", power->node_circuit_a},
                                   {0}});
}

static json_t *cost_json(const Result *result) {
    Currency currency = result->scenario.economics.currency;
    const JobProjection *projection = result->projection;
    const Costs *costs = &projection->costs;
    const Prices *prices = &projection->prices;
    return with_figures(
        json_pack("{ss ss ss ss}", "currency", currency.code ? currency.code : "USD", "basis",
                  basis_names[result->scenario.economics.basis], "rent_source", prices->rent_source,
                  "price_source", prices->price_source),
        (Figure[]){{"exchange_rate", currency_per_usd(currency)},
                   {"job_usd", projection->cost_usd},
                   {"million_tokens_usd", result->model.tokens_per_sample
                                              ? 1e6 * projection->cost_usd / projection->work.amount
                                              : NAN},
                   {"step_usd", projection->cost_usd / projection->steps},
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

static json_t *reliability_json(const JobProjection *projection) {
    const Goodput *goodput = &projection->goodput;
    const FailureModel *model = &projection->failure_model;
    return with_figures(json_object(),
                        (Figure[]){{"goodput", goodput->goodput},
                                   {"failures", projection->time_s / model->mtbf_s},
                                   {"job_mtbf_s", model->mtbf_s},
                                   {"checkpoint_write_s", model->write_s},
                                   {"checkpoint_interval_s", goodput->interval_s},
                                   {"best_checkpoint_interval_s", goodput->best_interval_s},
                                   {"best_goodput", goodput->best_goodput},
                                   {"checkpoints_s", goodput->writing * projection->time_s},
                                   {"repeated_work_s", goodput->repeating * projection->time_s},
                                   {"restarts_s", goodput->restarting * projection->time_s},
                                   {0}});
}

static json_t *faults_json(const Result *result) {
    const Result *healthy = result->healthy;
    return with_figures(
        json_object(),
        (Figure[]){{"healthy_step_time_s", healthy->step_time_s},
                   {"slowdown", result->step_time_s / healthy->step_time_s - 1},
                   {"lost_gpus", result_lost_gpus(result)},
                   {"extra_time_s", result->projection->time_s - healthy->projection->time_s},
                   {"extra_cost_usd", result->projection->cost_usd - healthy->projection->cost_usd},
                   {0}});
}

json_t *projection_json(const Result *result) {
    const JobProjection *projection = result ? result->projection : NULL;
    return json_pack("{so? so? so? so? so? so?}", "job", projection ? job_json(projection) : NULL, "range",
                     projection ? range_json(result) : NULL, "power", projection ? power_json(result) : NULL,
                     "cost", projection ? cost_json(result) : NULL, "reliability",
                     projection && result->scenario.reliability.enabled ? reliability_json(projection) : NULL,
                     "faults", projection && result->healthy ? faults_json(result) : NULL);
}
