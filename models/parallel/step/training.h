/* The programs of a training step under any mix of data, tensor, context, expert and pipeline parallelism.
 *
 * A step ends with all ranks in a barrier and their hosts waiting for it, as when a training loop logs its
 * loss, so it needs no warm-up. */
#ifndef MODELS_PARALLEL_STEP_TRAINING_H
#define MODELS_PARALLEL_STEP_TRAINING_H

#include "models/parallel/placement.h"
#include "models/workforce/workforce.h"
#include "models/workloads/workload.h"

/* Micro-batches that differ, as with sequences of many lengths, in a few classes. */
typedef struct {
    int count;
    const BatchShape *shapes; /* the first decides how layers are dealt to stages */
    const int *class_of;      /* for each micro-batch of a step; NULL with one class */
} ShapeClasses;

/* Starts as {0}. */
typedef struct {
    const int *gpus;   /* for each rank; NULL when rank r is on GPU r */
    const Block *feed; /* the first stage calls it before each forward pass; NULL for synthetic input */
    double
        closing_host_s;   /* of the host's time after it has issued the passes, and so beside their kernels */
    ShapeClasses classes; /* none when each micro-batch is the job's own */
} TrainingSetup;

/* Adds a participant for each rank, in order, and a role for each stage and kind of GPU, whose only thread
 * runs one optimizer step. The job must have passed plan_check. */
void training_build(Arena *arena, const Job *job, TrainingSetup setup, Workforce *workforce, Notes *notes);

#endif
