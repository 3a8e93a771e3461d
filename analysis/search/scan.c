#include "analysis/search/scan.h"

#include <math.h>
#include <pthread.h>

#include "sim/base/workers.h"

/* While a scan lacks its least_values, this much of its work may go on items that give none. */
#define PATIENCE 20

typedef struct {
    const Scan *scan;
    pthread_mutex_t lock; /* guards the rest */
    ScanOutcome *outcome;
    Measurement *measurements;
    bool *arrived;
    int settled;
    double fruitless_work;
    atomic_bool over;
} Progress;

static double to_beat(const Progress *progress) {
    const ScanOutcome *outcome = progress->outcome;
    int keep = progress->scan->keep;
    return outcome->best.count < keep ? INFINITY : outcome->values[outcome->best.items[keep - 1]];
}

static void rank(Progress *progress, int index, double value) {
    ScanOutcome *outcome = progress->outcome;
    outcome->values[index] = value;
    outcome->valued++;
    if (value < to_beat(progress)) {
        outcome->best.count += outcome->best.count < progress->scan->keep;
        int at = outcome->best.count - 1;
        for (; at > 0 && outcome->values[outcome->best.items[at - 1]] > value; at--) {
            outcome->best.items[at] = outcome->best.items[at - 1];
        }
        outcome->best.items[at] = index;
    }
}

static void settle(Progress *progress, int index) {
    const Scan *scan = progress->scan;
    ScanOutcome *outcome = progress->outcome;
    const Measurement *measurement = &progress->measurements[index];
    if (scan->bounds[index] >= to_beat(progress)) {
        return;
    }
    outcome->work += measurement->bound_work;
    if (measurement->bound < to_beat(progress)) {
        outcome->work += measurement->value_work;
        rank(progress, index, measurement->value);
    } else {
        progress->fruitless_work += measurement->bound_work;
    }
    bool has_enough =
        outcome->valued >= scan->least_values || progress->fruitless_work >= PATIENCE * scan->most_work;
    atomic_store(&progress->over, outcome->work >= scan->most_work && has_enough);
}

static bool visit(const WorkItem *item, void *context, Error *error) {
    Progress *progress = context;
    const Scan *scan = progress->scan;
    pthread_mutex_lock(&progress->lock);
    double limit = to_beat(progress);
    pthread_mutex_unlock(&progress->lock);
    if (scan->bounds[item->index] < limit) {
        error->kind = ERROR_NONE;
        progress->measurements[item->index] =
            scan->measure(item->scratch, scan->context, item->index, limit, error);
        if (error->kind == ERROR_SYSTEM) {
            return false;
        }
    }
    pthread_mutex_lock(&progress->lock);
    progress->arrived[item->index] = true;
    while (progress->settled < scan->count && progress->arrived[progress->settled] &&
           !atomic_load(&progress->over)) {
        settle(progress, progress->settled++);
    }
    pthread_mutex_unlock(&progress->lock);
    return true;
}

bool scan_run(Arena *arena, const Scan *scan, ScanOutcome *outcome, Error *error) {
    *outcome = (ScanOutcome){.best = {ARENA_NEW(arena, int, scan->keep), 0, scan->keep},
                             .values = ARENA_NEW(arena, double, scan->count),
                             .least_unseen = INFINITY};
    for (int i = 0; i < scan->count; i++) {
        outcome->values[i] = INFINITY;
    }
    Progress progress = {.scan = scan,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .outcome = outcome,
                         .measurements = ARENA_NEW(arena, Measurement, scan->count),
                         .arrived = ARENA_NEW(arena, bool, scan->count)};
    bool ran = workers_run(arena, &(Workers){.threads = scan->threads, .stop = &progress.over}, scan->count,
                           visit, &progress, NULL, error);
    pthread_mutex_destroy(&progress.lock);
    for (int i = progress.settled; i < scan->count; i++) {
        outcome->least_unseen = fmin(outcome->least_unseen, scan->bounds[i]);
    }
    /* Running out of memory ahead of the order is no failure. */
    return ran || atomic_load(&progress.over);
}
