/* The plans that a search may choose from: what the stack offers, around the keys that the job pins. */
#ifndef ANALYSIS_SEARCH_SPACE_H
#define ANALYSIS_SEARCH_SPACE_H

#include "analysis/search/candidate.h"

/* Whether the search must keep a field of the job's ParallelSpec as it is. */
#define PINNED(job, field) (!(job)->parallel.search || GIVEN(&(job)->parallel, field))

/* The ways to split one layer: the tensor, context and expert degrees, and the fields that go with them. */
typedef ARRAY(Plan) Splits;

Splits space_splits(Arena *arena, const Job *job);
/* Each of the rest gives the values of one field, in rising order, for the fields of `plan` above it. */
IntList space_recomputes(Arena *arena, const Job *job);
IntList space_schedules(Arena *arena, const Job *job);
IntList space_micro_batches(Arena *arena, const Job *job);
IntList space_pipelines(Arena *arena, const Job *job, const Plan *plan);
/* For a model of `layers`. */
IntList space_chunks(Arena *arena, const Job *job, const Plan *plan, int layers);
IntList space_zeros(Arena *arena, const Job *job, const Plan *plan);
IntList space_shard_groups(Arena *arena, const Job *job, const Plan *plan);

/* False for a plan that leaves a pinned key idle, such as one with no replicas for ZeRO to shard over. */
bool space_uses_pins(const Job *job, const Plan *plan);

#endif
