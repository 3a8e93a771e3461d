/* A parallel loop. Items start in index order and each writes only its own result, so the outcome is the same
 * at any thread count. The calling thread works too; with one thread or one item, none is started. */
#ifndef SIM_BASE_WORKERS_H
#define SIM_BASE_WORKERS_H

#include <stdatomic.h>

#include "sim/base/arena.h"

#define WORKERS_MAX_THREADS 1024

/* Called after each item, by one thread at a time. */
typedef void WorkersProgress(void *context, int done, int count);

/* {0} is every core, with no way to stop and no progress. */
typedef struct {
    int threads;             /* 0: one for each core that the process may use */
    const atomic_bool *stop; /* once it is set, no further item starts */
    WorkersProgress *progress;
    void *progress_context;
} Workers;

typedef struct {
    int index;
    Arena *kept;    /* for results: it joins the caller's arena when the loop ends */
    Arena *scratch; /* freed after this item */
} WorkItem;

typedef bool WorkerTask(const WorkItem *item, void *context, Error *error);

/* Runs `task` on items 0 to count - 1, and fails with the error of the first item, by index, that failed or
 * ran out of memory. A stop is no failure: the first `*finished` items are complete. `finished` may be NULL.
 */
bool workers_run(Arena *arena, const Workers *workers, int count, WorkerTask *task, void *context,
                 int *finished, Error *error);

int workers_core_count(void);

#endif
