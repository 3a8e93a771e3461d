/* A transformer, operator by operator. */
#ifndef MODELS_WORKLOADS_TRANSFORMER_H
#define MODELS_WORKLOADS_TRANSFORMER_H

#include "models/spec/job.h"
#include "models/workloads/layer.h"

/* Tokens in one sample: a sequence, or an image's patches. */
int transformer_sample_tokens(const Job *job);
/* Whether the plan can split this model. */
bool transformer_check(Arena *arena, const Job *job, Notes *notes, Error *error);
Network transformer_network(Arena *arena, const Job *job, const Device *device, BatchShape batch);

/* Tensor-parallel stacks pad the vocabulary so that each rank's share is a multiple of this. */
#define VOCABULARY_MULTIPLE 128
/* Whether the vocabulary's size slows the output layer, unless tensor parallelism pads it. */
bool transformer_needs_padding(const Job *job);

#endif
