#include "scenarios/reader/sections/batch.h"

#include <math.h>

#include "sim/base/integers.h"

#define DEFAULT_GLOBAL_BATCH 256

/* Also once it has a default, which a sweep replaces with one that suits all its points. */
static bool needs_global_batch(const Job *job) {
    return !job->kind->batch_key && !GIVEN(&job->training, global_batch) &&
           !GIVEN(&job->training, accumulation);
}

int64_t scenario_batch_multiple(const Scenario *scenario) {
    const Job *job = &scenario->job;
    int micro_batch = job->training.micro_batch ? job->training.micro_batch : 1;
    return needs_global_batch(job) ? (int64_t)job->parallel.data * micro_batch : 0;
}

bool batch_suiting_all(const int64_t *multiples, int count, const Origin *training, int *batch,
                       Error *error) {
    int64_t multiple = 1;
    for (int i = 0; i < count; i++) {
        int64_t own = multiples[i] ? multiples[i] : 1;
        multiple = own > MOST_SAMPLES_IN_BATCH ? own : least_common_multiple(multiple, own);
        if (multiple > MOST_SAMPLES_IN_BATCH) {
            return key_error(error, training, "global_batch",
                             "no batch within the limit of %d suits every cluster; give one, or accumulation",
                             MOST_SAMPLES_IN_BATCH);
        }
    }
    *batch = (int)multiple * (int)fmax(1, round(DEFAULT_GLOBAL_BATCH / (double)multiple));
    return true;
}

void scenario_default_batch(Arena *arena, Scenario *scenario, int batch) {

    if (!needs_global_batch(&scenario->job)) {
        return;
    }
    scenario->job.training.global_batch = batch;
    const char *key = "training.global_batch";
    scenario->assumptions = notes_without(arena, &scenario->assumptions, NOTE_ASSUMED, key);
    notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, key, "A global batch of %d (%s).", batch, key);
}

bool resolve_global_batch(Arena *arena, Scenarios *scenarios, Error *error) {
    int64_t *multiples = ARENA_NEW(arena, int64_t, scenarios->count);
    for (int i = 0; i < scenarios->count; i++) {
        multiples[i] = scenario_batch_multiple(&scenarios->items[i]);
    }
    int batch = 0;
    if (!batch_suiting_all(multiples, scenarios->count, &scenarios->items[0].job.training.origin, &batch,
                           error)) {
        return false;
    }
    for (int i = 0; i < scenarios->count; i++) {
        scenario_default_batch(arena, &scenarios->items[i], batch);
    }
    return true;
}
