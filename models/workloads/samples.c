#include "models/workloads/samples.h"

#include <math.h>

#include "models/workloads/transformer.h"
#include "sim/engine/random.h"

/* The Trainer sorts this many batches' samples by length, and deals them out in order. */
#define BATCHES_SORTED_TOGETHER 50

int samples_sequences_each(const Job *job) {
    return job->training.objective == OBJECTIVE_DPO ? 2 : 1;
}

static Lengths cut_lengths(const Job *job) {
    int limit = transformer_sample_tokens(job);
    const Lengths *stated = &job->training.lengths;
    return stated->mean > 0 ? lengths_cut(stated, limit) : lengths_fixed(limit);
}

bool samples_are_padded(const Job *job) {
    const TrainingSpec *training = &job->training;
    return training->lengths.deviation > 0 && !training->packing && !training->padding_free &&
           training->micro_batch * samples_sequences_each(job) > 1;
}

double samples_mean_tokens(const Job *job) {
    double tokens = job->training.packing ? transformer_sample_tokens(job) : cut_lengths(job).mean;
    return tokens * samples_sequences_each(job);
}

/* A sum of lengths is close to log-normal too (Fenton 1960). */
static double largest_mean(const Lengths *lengths, double samples, double draws) {
    if (samples == 1) {
        return lengths_longest(lengths, draws);
    }
    double variance = log1p(pow(lengths->deviation / lengths->mean, 2) / samples);
    double factor = exp(sqrt(variance) * random_expected_maximum(draws) - variance / 2);
    return fmin(lengths->max, lengths->mean * fmax(1, factor));
}

/* Sorted, the ranks of one step have like lengths too; but the longest samples of a run share one batch. */
static double grouped_length(const Job *job, const Lengths *lengths, double samples, double draws) {
    double ranks = job->parallel.data;
    if (draws > ranks) {
        return lengths_longest(lengths, samples * draws);
    }
    /* A batch's longest exceeds its mean by half the range that it covers. */
    double sorted = BATCHES_SORTED_TOGETHER * samples;
    double range = lengths_longest(lengths, sorted) - lengths_quantile(lengths, 1 / (sorted + 1));
    return fmin(lengths_longest(lengths, samples * draws),
                lengths->mean + range * (samples * draws - 1) / sorted / 2);
}

BatchShape samples_largest_batch(const Job *job, double draws) {
    const TrainingSpec *training = &job->training;
    BatchShape batch = {.sequences = training->micro_batch * samples_sequences_each(job), .backward = true};
    if (model_traits(&job->model).form != FORM_TRANSFORMER) {
        return batch;
    }
    Lengths lengths = cut_lengths(job);
    double seen = lengths_mean_square(&lengths) / lengths.mean;
    if (training->packing) {
        batch.new_tokens = transformer_sample_tokens(job);
        batch.sample_tokens = training->lengths.mean > 0 ? seen : 0;
    } else if (lengths.deviation == 0) {
        batch.new_tokens = round(lengths.mean);
    } else if (training->padding_free) {
        double mean = largest_mean(&lengths, batch.sequences, draws);
        batch.new_tokens =
            round(training->group_by_length ? grouped_length(job, &lengths, batch.sequences, draws) : mean);
        batch.sample_tokens = fmin(lengths.max, seen * batch.new_tokens / lengths.mean);
    } else {
        batch.new_tokens =
            round(training->group_by_length ? grouped_length(job, &lengths, batch.sequences, draws)
                                            : lengths_longest(&lengths, batch.sequences * draws));
    }
    return batch;
}
