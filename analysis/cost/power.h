/* What a cluster draws while it runs a job, from what its GPUs were simulated to do. */
#ifndef ANALYSIS_COST_POWER_H
#define ANALYSIS_COST_POWER_H

#include "analysis/run/result.h"

#define BTU_PER_WATT_HOUR 3.412

/* An unknown figure is NAN. */
typedef struct {
    double gpus_w, hosts_w, network_w;
    double mean_w;     /* their sum, which is also the heat to remove */
    double facility_w; /* with cooling and conversion losses */
    double rated_w;    /* the most that the machines may draw */
    double node_circuit_a;
} Power;

/* `busy` is the share of the job's time in which steps run, as against checkpoints and restarts. */
bool power_of(Arena *arena, const Result *result, double busy, Power *power, Error *error);

#endif
