/* Checks a parallel plan against the cluster, the batch and the model. */
#ifndef MODELS_PARALLEL_PLAN_H
#define MODELS_PARALLEL_PLAN_H

#include "models/spec/job.h"

#define PLAN_LIMIT_PASSES 4194304 /* micro-batches × chunks in a step */

/* The plan must be complete, micro-batch included, and is for `gpus` ranks. Fills in the global batch when
 * `accumulation` stands for it. Keys without effect go to `notes`, which may be NULL. */
bool plan_check(Arena *arena, Job *job, int gpus, Notes *notes, Error *error);
/* The part of that which needs no batch and no model. */
bool plan_check_degrees(const ParallelSpec *plan, int gpus, Error *error);
/* For people: "tensor 4, pipeline 2, ZeRO-1, micro-batch 2". */
const char *plan_text(Arena *arena, const Job *job);
const char *plan_text_without_data(Arena *arena, const Job *job);

#endif
