/* How scenarios spell the enums of a job. Each list is indexed by its enum and ends in NULL. */
#ifndef MODELS_SPEC_JOB_NAMES_H
#define MODELS_SPEC_JOB_NAMES_H

#include "models/spec/job.h"

extern const char *const optimizer_names[];
extern const char *const gradients_names[];
extern const char *const recompute_names[];
extern const char *const finetune_names[];
extern const char *const offload_names[];
extern const char *const schedule_names[];
extern const char *const context_exchange_names[];
extern const char *const image_layout_names[];
extern const char *const attention_names[];

#endif
