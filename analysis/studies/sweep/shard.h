/* A share of a sweep's points, for one of several machines. */
#ifndef ANALYSIS_STUDIES_SWEEP_SHARD_H
#define ANALYSIS_STUDIES_SWEEP_SHARD_H

#include "analysis/studies/sweep/sweep.h"

#define SHARD_LIMIT SWEEP_LIMIT_POINTS

/* Points are dealt out in turn, so that the slow end of an axis is shared too. {0} is no shard: all of them.
 */
typedef struct {
    int number; /* from 1 */
    int count;
} Shard;

/* Looks up an environment variable; NULL when it is not set. */
typedef const char *Environment(const void *context, const char *name);

/* `text` is I/N, or auto for the place that a Slurm array, mpirun or srun has given this process. */
bool shard_read(const char *text, Environment *environment, const void *context, Shard *shard, Error *error);
/* "out.h5" becomes "out.shard-03-of-16.h5". */
const char *shard_path(Arena *arena, const char *path, Shard shard);

/* How many of a sweep's `points` are the shard's, and which is its `nth`. */
int shard_points(Shard shard, int points);
int shard_point(Shard shard, int nth);

/* Equal for sweeps that give the same answers: it covers the scenario, the grid and the program's data. */
const char *sweep_fingerprint(Arena *arena, const Sweep *sweep);
uint64_t fingerprint_add(uint64_t fingerprint, const char *text);

#endif
