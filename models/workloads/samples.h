/* What varying lengths, padding and packing make of a micro-batch. */
#ifndef MODELS_WORKLOADS_SAMPLES_H
#define MODELS_WORKLOADS_SAMPLES_H

#include "models/spec/job.h"
#include "models/workloads/layer.h"

/* The expected largest of `draws` micro-batches; with one draw, the mean. */
BatchShape samples_largest_batch(const Job *job, double draws);
/* The mean tokens, without padding, in what a batch counts: a sample, a packed sequence or a pair. */
double samples_mean_tokens(const Job *job);
/* Whether a micro-batch holds padding. */
bool samples_are_padded(const Job *job);
/* The sequences in that: 2 for a pair. */
int samples_sequences_each(const Job *job);

#endif
