#include "analysis/search/scan.h"

#include <math.h>
#include <pthread.h>

/* While a scan has no value, it may take this many times its work. */
#define PATIENCE 4

typedef struct {
    const Scan *scan;
    pthread_mutex_t lock; /* guards the rest */
    ScanOutcome *outcome;
    Measurement *measurements;
    bool *arrived;
    int settled;
    atomic_bool over;
} Progress;

static double to_beat(const Progress *progress) {
    const ScanOutcome *outcome = progress->outcome;
    int keep = progress->scan->keep;
    double first = progress->scan->to_beat > 0 ? progress->scan->to_beat : INFINITY;
    return outcome->best.count < keep ? first : outcome->values[outcome->best.items[keep - 1]];
}

/* It only falls as the scan goes on, so a thread that is ahead never skips what the order would measure. */
static double limit_of(const Progress *progress, int index) {
    const Scan *scan = progress->scan;
    bool tolerates = scan->tolerances && progress->outcome->work >= scan->exact_work;
    return to_beat(progress) * (tolerates ? 1 - scan->tolerances[index] : 1);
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
    double limit = limit_of(progress, index);
    if (scan->bounds[index] >= limit) {
        outcome->least_unseen = fmin(outcome->least_unseen, scan->bounds[index]);
        return;
    }
    outcome->measured[index] = true;
    outcome->work += measurement->bound_work;
    double bound = measurement->bound;
    if (bound < limit) {
        outcome->work += measurement->closer_work;
        bound = fmax(bound, measurement->closer_bound);
    }
    if (bound < limit) {
        outcome->work += measurement->value_work;
        rank(progress, index, measurement->value);
    } else {
        outcome->least_unseen = fmin(outcome->least_unseen, bound);
    }
    atomic_store(&progress->over, outcome->work >= (outcome->valued > 0 ? 1 : PATIENCE) * scan->most_work);
}

static bool visit(const WorkItem *item, void *context, Error *error) {
    Progress *progress = context;
    const Scan *scan = progress->scan;
    pthread_mutex_lock(&progress->lock);
    double limit = limit_of(progress, item->index);
    pthread_mutex_unlock(&progress->lock);
    if (scan->bounds[item->index] < limit) {
        error->kind = ERROR_NONE;
        progress->measurements[item->index] = scan->measure(item, scan->context, limit, error);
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
                             .measured = ARENA_NEW(arena, bool, scan->count),
                             .least_unseen = INFINITY};
    for (int i = 0; i < scan->count; i++) {
        outcome->values[i] = INFINITY;
    }
    Progress progress = {.scan = scan,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .outcome = outcome,
                         .measurements = ARENA_NEW(arena, Measurement, scan->count),
                         .arrived = ARENA_NEW(arena, bool, scan->count)};
    bool ran = workers_run(scan->kept, &(Workers){.threads = scan->threads, .stop = &progress.over},
                           scan->count, visit, &progress, NULL, error);
    pthread_mutex_destroy(&progress.lock);
    for (int i = progress.settled; i < scan->count; i++) {
        outcome->least_unseen = fmin(outcome->least_unseen, scan->bounds[i]);
    }
    /* Running out of memory ahead of the order is no failure. */
    return ran || atomic_load(&progress.over);
}
