#include "analysis/cost/projection.h"

#include <math.h>

#include "models/spec/optimizer.h"

/* An NVMe drive that reads 7 GB/s at best sustained 2 GB/s of writes (mle-storage in catalog/sources.yaml).
 */
#define STORAGE_WRITE_SHARE (2.0 / 7)
/* However small a checkpoint is, the ranks must meet and the files must reach the disk. */
#define LEAST_WRITE_S 1.0

double result_rate(const Result *result) {
    return result->model.tokens_per_sample > 0 ? result->tokens_per_s : result->samples_per_s;
}

/* A captured model may take sound, video or latents. */
static bool has_nameless_samples(const Job *job) {
    ModelTraits traits = model_traits(&job->model);
    return traits.form == FORM_CAPTURED && !traits.takes_images;
}

const char *rate_heading(const Result *result) {
    const Job *job = &result->scenario.job;
    return result->model.tokens_per_sample > 0 ? "tokens/s"
           : has_nameless_samples(job)         ? "samples/s"
                                               : job->kind->rate_heading;
}

Work work_of(const Job *job) {
    const TrainingSpec *training = &job->training;
    int tokens_per_sample = workload_figures(job).tokens_per_sample;
    double per_sample = tokens_per_sample > 0 ? tokens_per_sample : 1;
    double samples = training->tokens / per_sample + training->samples +
                     training->steps * training->global_batch + training->epochs * job->input.dataset.samples;
    Work work = {.stated = training->tokens + training->samples + training->steps + training->epochs > 0,
                 .unit = tokens_per_sample > 0       ? "tokens"
                         : has_nameless_samples(job) ? "samples"
                                                     : job->kind->sample_unit};
    work.amount = training->tokens > 0    ? training->tokens
                  : work.stated           ? samples * per_sample
                  : tokens_per_sample > 0 ? 1e9
                                          : 1e6;
    work.samples = work.amount / per_sample;
    return work;
}

const char *work_text(Arena *arena, Work work) {
    const char *amount = work.stated         ? units_format(arena, work.amount, UNIT_NONE)
                         : work.amount < 1e9 ? "a million"
                                             : "a billion";
    return arena_format(arena, "%s %s", amount, work.unit);
}

Costs costs_of(const EconomicsSpec *economics, const Prices *prices, double facility_w, double time_s) {
    double hours = time_s / HOUR_S, life_h = economics->lifetime_s / HOUR_S;
    double electricity_usd_per_h = facility_w / 1000 * economics->electricity_usd_per_kwh;
    double fixed_usd = prices->price_usd * (1 - economics->resale +
                                            economics->maintenance_per_year * economics->lifetime_s / YEAR_S);
    double working_h = life_h * economics->utilisation;
    double saved_usd_per_h = prices->rent_usd_per_h - electricity_usd_per_h;
    Costs costs = {
        .electricity_usd = hours * electricity_usd_per_h,
        .ownership_usd = fixed_usd + working_h * electricity_usd_per_h,
        .break_even = saved_usd_per_h <= 0 ? INFINITY : fixed_usd / (life_h * saved_usd_per_h),
    };
    for (CostBasis basis = 0; basis_is_rent(basis); basis++) {
        costs.job_usd[basis] = hours * rent_on_basis(prices, economics, basis);
    }
    costs.job_usd[BASIS_OWNED] = costs.ownership_usd * hours / working_h;
    costs.job_usd[BASIS_PURCHASE] = prices->price_usd + costs.electricity_usd;
    return costs;
}

/* Counted on the unsplit model: a checkpoint holds each once, wherever the plan keeps it. */
static double adapter_parameters(Arena *arena, const Job *job) {
    Network network = workload_whole_network(arena, job, &job->cluster.gpu, workload_micro_batch(job));
    double parameters = 0;
    for (int i = 0; i < network.layers.count; i++) {
        for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
            parameters += network.layers.items[i]->weights[kind].trained;
        }
    }
    return parameters;
}

static double checkpoint_bytes(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    double trained =
        job->training.finetune == FINETUNE_FULL ? result->model.parameters : adapter_parameters(arena, job);
    return trained * optimizer_kept_bytes(job->training.optimizer);
}

static FailureModel failure_model_of(Arena *arena, const Result *result, const JobProjection *projection) {
    const ReliabilitySpec *spec = &result->scenario.reliability;
    const Cluster *cluster = &result->scenario.job.cluster;
    double bytes = spec->checkpoint_bytes > 0 ? spec->checkpoint_bytes : checkpoint_bytes(arena, result);
    double bytes_per_s = spec->checkpoint_bytes_per_s > 0
                             ? spec->checkpoint_bytes_per_s
                             : cluster->nodes * cluster->host.storage_bytes_per_s * STORAGE_WRITE_SHARE;
    return (FailureModel){
        .work_s = projection->work.stated ? projection->steps * result->step_time_s : 0,
        .step_s = result->step_time_s,
        .mtbf_s = spec->gpu_mtbf_s / result->gpus,
        .restart_s = spec->restart_s,
        .write_s = spec->checkpoint_write_s > 0 ? spec->checkpoint_write_s
                                                : fmax(LEAST_WRITE_S, bytes / bytes_per_s),
        .interval_s = spec->checkpoint_interval_s,
        .seed = (uint64_t)result->scenario.job.simulation.seed,
    };
}

typedef struct {
    const ReliabilitySpec *spec;
    JobProjection *projection;
} FailureRequest;

static bool simulate_failures(Arena *scratch, void *context, Error *error) {
    const FailureRequest *request = context;
    const FailureModel *model = &request->projection->failure_model;
    Goodput *goodput = &request->projection->goodput;
    if (failures_simulate(scratch, model, goodput)) {
        return true;
    }
    const char *mtbf = units_format(scratch, model->mtbf_s, UNIT_SECONDS);
    if (goodput->best_goodput >= FAILURES_LEAST_GOODPUT) {
        return key_error(error, &request->spec->origin, "checkpoint_interval",
                         "the job would hardly advance: it fails every %s, and nearly all its work is lost; "
                         "use %s, or leave the key out",
                         mtbf, units_format(scratch, goodput->best_interval_s, UNIT_SECONDS));
    }
    return key_error(
        error, &request->spec->origin, "gpu_mtbf",
        "the job would hardly advance: it fails every %s, but a restart takes %s, a step %s and a "
        "checkpoint %s; shorten those, use fewer GPUs, or raise gpu_mtbf, which is for one GPU",
        mtbf, units_format(scratch, model->restart_s, UNIT_SECONDS),
        units_format(scratch, model->step_s, UNIT_SECONDS),
        units_format(scratch, model->write_s, UNIT_SECONDS));
}

void projection_add_money(const EconomicsSpec *economics, JobProjection *projection) {
    const Prices *prices = &projection->prices;
    double facility_w = projection->power.facility_w;
    projection->energy_kwh = facility_w / 1000 * projection->time_s / HOUR_S;
    projection->costs = costs_of(economics, prices, facility_w, projection->time_s);
    projection->cost_usd = projection->costs.job_usd[economics->basis];
    projection->cost_low_usd =
        costs_of(economics, prices, facility_w, projection->time_low_s).job_usd[economics->basis];
    projection->cost_high_usd =
        costs_of(economics, prices, facility_w, projection->time_high_s).job_usd[economics->basis];
}

bool result_add_projection(Arena *arena, Result *result, Error *error) {
    Scenario *scenario = &result->scenario;
    JobProjection *projection = ARENA_NEW(arena, JobProjection, 1);
    const Goodput *goodput = &projection->goodput;
    projection->work = work_of(&scenario->job);
    projection->steps = projection->work.samples / scenario->job.training.global_batch;
    projection->failure_model = failure_model_of(arena, result, projection);
    projection->goodput = (Goodput){.goodput = 1, .lucky = 1, .unlucky = 1};
    if ((scenario->reliability.enabled &&
         !arena_with_scratch(simulate_failures, &(FailureRequest){&scenario->reliability, projection},
                             error)) ||
        !range_of(arena, scenario, &projection->range, error) ||
        !power_of(arena, result, goodput->goodput + goodput->repeating, &projection->power, error)) {
        return false;
    }
    projection->prices = prices_of(arena, scenario);
    projection->time_s = projection->steps * result->step_time_s / goodput->goodput;
    projection->time_low_s = projection->time_s * projection->range.low * goodput->lucky;
    projection->time_high_s = projection->time_s * projection->range.high * goodput->unlucky;
    projection_add_money(&scenario->economics, projection);
    result->projection = projection;
    return true;
}
