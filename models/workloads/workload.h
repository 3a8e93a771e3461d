/* What the parallel layer asks of a model, whatever its type. */
#ifndef MODELS_WORKLOADS_WORKLOAD_H
#define MODELS_WORKLOADS_WORKLOAD_H

#include "models/spec/job.h"
#include "models/workloads/layer.h"

typedef struct {
    double parameters;
    double active_parameters; /* that one token visits */
    double forward_flops_per_sample;
    double passes;         /* training's FLOPs over those, where the model has counted them; otherwise 0 */
    int tokens_per_sample; /* 0 when its samples are not text */
    double input_bytes_per_sample; /* as the model reads it: fp32 pixels, or 8-byte tokens */
} ModelFigures;

ModelFigures workload_figures(const Job *job);
/* Whether the job's complete plan can split this model. */
bool workload_check(Arena *arena, const Job *job, Notes *notes, Error *error);
/* The shape that the job trains on. */
BatchShape workload_micro_batch(const Job *job);
/* One rank's layers for one batch, costed on `device`. */
Network workload_network(Arena *arena, const Job *job, const Device *device, BatchShape batch);
/* The same for a GPU that holds the whole model, whatever the job's plan. */
Network workload_whole_network(Arena *arena, const Job *job, const Device *device, BatchShape batch);

#endif
