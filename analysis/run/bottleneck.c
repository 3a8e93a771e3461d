#include "analysis/run/bottleneck.h"

#include <math.h>
#include <string.h>

#include "analysis/run/input_limit.h"
#include "models/parallel/step/schedule.h"

/* A part of the step smaller than this is not worth a buyer's attention. */
#define NOTABLE_SHARE 0.1

bool account_is_traffic(Account account) {
    return (account >= ACCOUNT_TENSOR && account <= ACCOUNT_PIPELINE) || account == ACCOUNT_OFFLOAD;
}

/* What filling and draining the pipeline cost even if nothing is late (Narayanan et al. 2021; Qi et al.
 * 2024). */
static double plain_bubble_s(const Result *result) {
    const Job *job = &result->scenario.job;
    const double *waited_s = result->breakdown.seconds;
    double passes_s = waited_s[ACCOUNT_COMPUTE] + waited_s[ACCOUNT_TENSOR] + waited_s[ACCOUNT_CONTEXT] +
                      waited_s[ACCOUNT_EXPERT];
    double share = (job->parallel.pipeline - 1.0) / job_micro_batches(job) / job->parallel.chunks;
    return passes_s * share / (schedule_traits[job->parallel.schedule].splits_backward ? 3 : 1);
}

/* Other stages see a stage's delay as a bubble: this is how much of the bubble the account explains. */
static double passed_on_s(const Result *result, Account account) {
    const double *waited_s = result->breakdown.seconds;
    bool passes_on = account_is_traffic(account) || account == ACCOUNT_HOST;
    double beyond_s = result->critical_path.seconds[account] - waited_s[account];
    return passes_on ? fmax(0, fmin(beyond_s, waited_s[ACCOUNT_BUBBLE] - plain_bubble_s(result))) : 0;
}

/* A cause must be both on the critical path and waited for. Traffic that barely outlasts the kernels beside
 * it fills the path and costs little; a wait for a slow neighbour is long and is not the traffic's fault. */
static double held_s(const Result *result, Account account) {
    double waited_s = result->breakdown.seconds[account];
    if (account == ACCOUNT_INPUT) {
        return input_wait_s(result);
    }
    if (account != ACCOUNT_BUBBLE) {
        return fmin(result->critical_path.seconds[account], waited_s + passed_on_s(result, account));
    }
    /* The critical path runs through the computing of every stage in turn, so only the ranks see a bubble. */
    double own_s = waited_s;
    for (Account cause = ACCOUNT_COMPUTE; cause < ACCOUNT_COUNT; cause++) {
        own_s -= passed_on_s(result, cause);
    }
    return fmax(own_s, fmin(waited_s, plain_bubble_s(result)));
}

Account bottleneck_account(const Result *result) {
    Account largest = ACCOUNT_COMPUTE + 1;
    for (Account account = largest; account < ACCOUNT_COUNT; account++) {
        largest = held_s(result, account) > held_s(result, largest) ? account : largest;
    }
    return held_s(result, largest) >= NOTABLE_SHARE * result->step_time_s ? largest : ACCOUNT_COMPUTE;
}

static const char *bytes_text(Arena *arena, double bytes) {
    return units_format(arena, bytes, UNIT_BYTES);
}

static const char *data_cause(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    const BottleneckTraffic *traffic = &result->traffic;
    const char *gradients = bytes_text(arena, traffic->gradient_bytes);
    if (traffic->weight_bytes == 0) {
        return arena_format(arena, "the copies of the model must add up %s of gradients a step", gradients);
    }
    return arena_format(
        arena,
        "ZeRO-%d leaves each GPU a part of the model, so they gather %s of weights and add up %s "
        "of gradients a step",
        job->parallel.zero, bytes_text(arena, traffic->weight_bytes), gradients);
}

static const char *bubble_cause(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    int stages = job->parallel.pipeline, micro_batches = job_micro_batches(job);
    if (plain_bubble_s(result) < result->breakdown.seconds[ACCOUNT_BUBBLE] / 2) {
        return arena_format(
            arena, "the %d stages do not take equally long, so the others wait for the slowest", stages);
    }
    return arena_format(
        arena, "%d stages idle while the pipeline fills and drains, with only %d micro-batch%s a step",
        stages, micro_batches, micro_batches == 1 ? "" : "es");
}

/* Why there is such a loss, as a clause; NULL when its label says it all. */
static const char *cause_of(Arena *arena, const Result *result, Account account) {
    const Job *job = &result->scenario.job;
    const ParallelSpec *plan = &job->parallel;
    switch (account) {
    case ACCOUNT_TENSOR:
        return arena_format(arena, "%d GPUs share every layer and must swap partial results inside each one",
                            plan->tensor);
    case ACCOUNT_CONTEXT:
        return arena_format(arena, "%d GPUs share every sequence and must swap their parts for attention",
                            plan->context);
    case ACCOUNT_EXPERT:
        return arena_format(arena, "tokens travel to experts on %d GPUs and back in every layer",
                            plan->expert);
    case ACCOUNT_DATA:
        return data_cause(arena, result);
    case ACCOUNT_PIPELINE:
        return arena_format(arena, "every micro-batch is handed through %d stages and back", plan->pipeline);
    case ACCOUNT_BUBBLE:
        return bubble_cause(arena, result);
    case ACCOUNT_OPTIMIZER:
        return "the batch is small beside the number of weights";
    case ACCOUNT_OFFLOAD:
        return job->training.offload == OFFLOAD_ALL ? "the weights live in RAM, where the CPU updates those "
                                                      "that train, and travel to the GPU for every pass"
                                                    : "gradients go to RAM, and the CPU updates the weights";
    case ACCOUNT_HOST:
        return "the kernels are so short that the GPUs finish them faster than the CPU can launch them";
    default:
        return NULL;
    }
}

static const char *link_text(Arena *arena, const Result *result) {
    const Cluster *cluster = &result->scenario.job.cluster;
    LinkKind link = result->traffic.link;
    bool is_one_of_many = link == LINK_KIND_TORUS || link == LINK_KIND_PCIE_UPLINK ||
                          link == LINK_KIND_SOCKET || link == LINK_KIND_LEAF_UPLINK;
    if (link_is_nic(link)) {
        return cluster_network_text(arena, cluster);
    }
    const char *name = link == LINK_KIND_PCIE ? cluster_host_link_text(arena, cluster)
                                              : arena_format(arena, "%s%s", is_one_of_many ? "each " : "",
                                                             link_kind_names[link]);
    return result->traffic.crosses_nodes ? arena_format(arena, "%s on the way between nodes", name) : name;
}

/* Where the traffic is held up, as the end of a sentence. */
static const char *place_of(Arena *arena, const Result *result) {
    const BottleneckTraffic *traffic = &result->traffic;
    if (traffic->link_busy_s == 0) {
        return "";
    }
    if (traffic->latency_share > 0.5) {
        return arena_format(arena, ", in %.0f small transfers %s whose delay matters more than their size",
                            traffic->transfers, traffic->crosses_nodes ? "between nodes" : "within a node");
    }
    return arena_format(arena, ", over %s", link_text(arena, result));
}

static double percent_of(const Result *result, double seconds) {
    return 100 * seconds / result->step_time_s;
}

static const char *computing_sentence(Arena *arena, const Result *result) {
    double own_s = result->breakdown.seconds[ACCOUNT_COMPUTE];
    double lag_s =
        result->critical_path.seconds[ACCOUNT_COMPUTE] - own_s - result->breakdown.seconds[ACCOUNT_BUBBLE];
    return arena_format(
        arena, "The GPUs' own speed is the limit: they compute for %.0f%% of each step%s.",
        percent_of(result, own_s),
        lag_s >= NOTABLE_SHARE * result->step_time_s ? ", and then wait for the slowest of them" : "");
}

const char *bottleneck_sentence(Arena *arena, const Result *result) {
    Account account = bottleneck_account(result);
    if (account == ACCOUNT_COMPUTE) {
        return computing_sentence(arena, result);
    }
    if (account == ACCOUNT_INPUT && !result->scenario.job.input.loader.synthetic) {
        return input_limit_sentence(arena, result);
    }
    double passed_percent = percent_of(result, passed_on_s(result, account));
    const char *passed_on =
        passed_percent >= 1
            ? arena_format(arena, ", and %.0f%% more in stages that it holds up", passed_percent)
            : "";
    bool by_cpu = account == ACCOUNT_OFFLOAD && result->scenario.job.training.offload == OFFLOAD_OPTIMIZER;
    const char *cause = cause_of(arena, result, account);
    return arena_format(arena, "The %s is %s (%.0f%% of each step%s)%s%s%s.",
                        held_s(result, account) > result->step_time_s / 2 ? "limit" : "main loss",
                        account_labels[account], percent_of(result, result->breakdown.seconds[account]),
                        passed_on, cause ? ": " : "", cause ? cause : "",
                        by_cpu ? "" : place_of(arena, result));
}
