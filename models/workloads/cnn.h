/* A convolutional network, operator by operator. Each copy of a top-level entry of its list is one Layer. */
#ifndef MODELS_WORKLOADS_CNN_H
#define MODELS_WORKLOADS_CNN_H

#include "models/spec/job.h"
#include "models/workloads/layer.h"

/* A compiler keeps 16-bit tensors channels-last, whatever the model asks for. */
static inline bool cnn_layout_is_chosen(const Job *job) {
    return job->software.compile && job_element_bytes(job) == 2;
}

/* Whether the plan can split this model, and whether the job's settings make sense for it. */
bool cnn_check(Arena *arena, const Job *job, Notes *notes, Error *error);
/* With no layers yet. `device` becomes the one to cost them on. */
Network cnn_blank_network(Arena *arena, const Job *job, const Device **device);
Network cnn_network(Arena *arena, const Job *job, const Device *device, BatchShape batch);

#endif
