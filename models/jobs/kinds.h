/* Every kind of job. */
#ifndef MODELS_JOBS_KINDS_H
#define MODELS_JOBS_KINDS_H

#include "models/simulation/kind.h"

/* Ends in NULL. The first whose selector a scenario states is its kind. */
extern const JobKind *const job_kinds[];

/* `entry` is one of the document's `clusters`, or NULL. */
const JobKind *job_kind_asked(const Node *document, const Node *entry);
/* The kind of the job that gave this result. */
const JobKind *job_kind_of_json(const json_t *result);
/* The job's key in errors.yaml, and all such keys. */
const char *job_errors_key(const Job *job);
Strings job_errors_keys(Arena *arena);

#endif
