/* A captured model's recorded layers, costed for one batch. */
#ifndef MODELS_WORKLOADS_GRAPH_H
#define MODELS_WORKLOADS_GRAPH_H

#include "models/spec/captured_job.h"
#include "models/workloads/layer.h"

Network graph_network(Arena *arena, const Job *job, const Device *device, BatchShape batch);

#endif
