#include "analysis/cost/power.h"

#include <math.h>

#include "analysis/cost/prices.h"
#include "topologies/operation.h"

/* Wiring codes let a continuous load use this much of a circuit: 1.44 kW of 15 A at 120 V. */
#define CONTINUOUS_LOAD_SHARE 0.8

/* catalog/operation.yaml explains the fields. */
typedef struct {
    Origin origin;
    double arithmetic, memory, waiting, host;
    double port_w, port_per_100_gbit_w;
} Draws;

static const Key draw_rows[] = {
    {KEY("arithmetic", KEY_NUMBER, Draws, arithmetic), .maximum = 1},
    {KEY("memory", KEY_NUMBER, Draws, memory), .maximum = 1},
    {KEY("waiting", KEY_NUMBER, Draws, waiting), .maximum = 1},
    {KEY("host", KEY_NUMBER, Draws, host), .maximum = 1},
    {KEY("port", KEY_NUMBER, Draws, port_w), .maximum = 100, .unit = UNIT_WATTS},
    {KEY("port_per_100_gbit", KEY_NUMBER, Draws, port_per_100_gbit_w), .maximum = 100, .unit = UNIT_WATTS},
};
static const KeyTable draw_keys = KEY_TABLE(Draws, draw_rows);

static double gpu_draw_w(const Draws *draws, const Device *device, const Activity *activity, double busy) {
    double cap = device->power_limit_w / device->rated_power_w;
    double arithmetic = busy * fmin(activity->arithmetic, 1);
    double memory = fmin(busy * activity->memory, busy - arithmetic);
    return device->rated_power_w *
           (arithmetic * fmin(draws->arithmetic, cap) + memory * fmin(draws->memory, cap) +
            (1 - arithmetic - memory) * fmin(draws->waiting, cap));
}

/* The most that a node draws besides its GPUs. */
static double host_rating_w(const Scenario *scenario) {
    const Cluster *cluster = &scenario->job.cluster;
    double besides_w = cluster->costs.system_power_w - cluster->gpus_per_node * cluster->gpu.rated_power_w;
    if (!isnan(scenario->economics.host_power_w)) {
        return scenario->economics.host_power_w;
    }
    if (besides_w > 0 && !GIVEN(&cluster->gpu, rated_power_w)) {
        return besides_w;
    }
    return cluster->costs.rest_power_w > 0 ? cluster->costs.rest_power_w : NAN;
}

static double device_rating_w(const Device *device) {
    return device->rated_power_w > 0 ? fmin(device->power_limit_w, device->rated_power_w) : NAN;
}

/* Of the node whose GPUs may draw most. */
static double node_gpus_rating_w(const Cluster *cluster) {
    double most_w = 0;
    for (int node = 0; node < (cluster_kinds(cluster) > 1 ? cluster->nodes : 1); node++) {
        double node_w = 0;
        for (int slot = 0; slot < cluster->gpus_per_node; slot++) {
            node_w += device_rating_w(cluster_device(cluster, node * cluster->gpus_per_node + slot));
        }
        most_w = node_w > most_w || isnan(node_w) ? node_w : most_w;
    }
    return most_w;
}

bool power_of(Arena *arena, const Result *result, double busy, Power *power, Error *error) {
    const Job *job = &result->scenario.job;
    const Cluster *cluster = &job->cluster;
    const EconomicsSpec *economics = &result->scenario.economics;
    Draws draws = {0};
    if (!operation_load(arena, "power", &draw_keys, &draws, error)) {
        return false;
    }
    double host_w = host_rating_w(&result->scenario);
    double port_w = draws.port_w + draws.port_per_100_gbit_w * cluster->network.bytes_per_s * 8 / 100e9;
    *power =
        (Power){.hosts_w = job_nodes(job) * host_w * draws.host, .network_w = network_ports(job) * port_w};
    power->rated_w = job_nodes(job) * host_w + power->network_w;
    for (int kind = 0; kind < cluster_kinds(cluster); kind++) {
        const Device *device = cluster_kind_device(cluster, kind);
        int count = cluster_kind_gpus(cluster, kind);
        power->gpus_w += device->rated_power_w > 0
                             ? count * gpu_draw_w(&draws, device, &result->kind_activity[kind], busy)
                             : NAN;
        power->rated_w += count * device_rating_w(device);
    }
    power->mean_w = power->gpus_w + power->hosts_w + power->network_w;
    power->facility_w = power->mean_w * economics->pue;
    power->node_circuit_a =
        (node_gpus_rating_w(cluster) + host_w) / economics->voltage_v / CONTINUOUS_LOAD_SHARE;
    return true;
}
