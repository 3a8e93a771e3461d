/* What a job's settings mean for a captured model, and which of them it refuses. */
#ifndef MODELS_SPEC_CAPTURED_JOB_H
#define MODELS_SPEC_CAPTURED_JOB_H

#include "models/spec/job.h"

/* The recorded pass that the job's precision, weights and sharding call for. */
RecordingMode captured_mode(const Job *job);
/* The size of a sample, before the other sections have their defaults. */
bool captured_resolve(Arena *arena, Job *job, Notes *assumptions, Error *error);
/* The complete job, with its plan. */
bool captured_check(Arena *arena, const Job *job, Notes *notes, Error *error);

#endif
