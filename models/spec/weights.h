/* The types in which a job keeps its weights. */
#ifndef MODELS_SPEC_WEIGHTS_H
#define MODELS_SPEC_WEIGHTS_H

#include "models/spec/job.h"

/* Of a trained parameter as it is stored, without any master copy: a weight, or else an adapter. */
static inline double job_trained_bytes(const Job *job) {
    const TrainingSpec *training = &job->training;
    if (training->finetune == FINETUNE_FULL) {
        return training->weights == STORAGE_FP32 ? 4 : job_element_bytes(job);
    }
    return training->fp32_adapters ? 4 : job_element_bytes(job);
}

/* Whether autocast, or FSDP's mixed precision, makes 16-bit copies of those for the products. */
static inline bool job_casts_trained(const Job *job) {
    return job_trained_bytes(job) > job_element_bytes(job) &&
           (job->training.finetune == FINETUNE_FULL || job->training.weights == STORAGE_FP32) &&
           job->training.autocast;
}

/* Of a frozen parameter that is not quantised: embeddings, norms and heads always, and other layers too
 * unless `weights` or QLoRA packs them. */
static inline double job_frozen_bytes(const Job *job) {
    return job->training.weights == STORAGE_FP32 ? 4 : job_element_bytes(job);
}

/* Whether the layers see fp32 weights and cast what they multiply, so that the residual stream stays in fp32.
 * FSDP gathers 16-bit weights instead. It is the one way in which layers depend on parallel.zero. */
static inline bool job_autocasts(const Job *job) {
    bool gathers = job->parallel.zero >= 2 && job->parallel.data * job->parallel.context > 1;
    return job->stack.tuning.autocasts && job->training.weights == STORAGE_FP32 && job->training.autocast &&
           job_element_bytes(job) < 4 && !gathers;
}

#endif
