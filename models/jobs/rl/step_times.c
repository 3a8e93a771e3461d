#include "models/jobs/rl/step_times.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "sim/engine/queue.h"
#include "sim/engine/random.h"

#define DRAWS 65536 /* of single environments, for one table */
#define FEWEST_BATCHES 8
#define MOST_BATCHES 16384
/* So many environments on a core even out, and any before them are spread evenly. */
#define MOST_DRAWN_FOR_A_CORE 64
#define TICKS_IN_MEAN 1e6         /* the queue's unit, whatever an environment takes */
#define TABLE_ENTITY (UINT64_MAX) /* no thread has this stream */

typedef struct {
    const double *factors;
    int count;
} FactorTable;

static double draw_factor(const void *parameters, gsl_rng *stream) {
    const FactorTable *table = parameters;
    return table->factors[gsl_rng_uniform_int(stream, (unsigned long)table->count)];
}

static double draw_environment_s(const RlEnvironment *environment, const EnvironmentBatch *batch,
                                 gsl_rng *stream) {
    /* A sum of steps is taken as log-normal too, with its own mean and variance. */
    double factor = random_factor(stream, environment->variation / sqrt(batch->steps));
    double seconds = batch->steps * (environment->step_s * factor + batch->policy_s);
    if (environment->reset_s > 0) {
        seconds += environment->reset_s *
                   gsl_ran_binomial(stream, 1 / environment->episode_steps, (unsigned)batch->steps);
    }
    return seconds;
}

/* The finish of the slowest core, in units of `mean_s`. `cores` is empty before and after. */
static double draw_batch(const RlEnvironment *environment, const EnvironmentBatch *batch, double mean_s,
                         EventQueue *cores, gsl_rng *stream) {
    double ticks_per_s = TICKS_IN_MEAN / mean_s;
    Picoseconds last = 0;
    for (int env = 0; env < batch->envs; env++) {
        Event free = env < batch->cores ? (Event){.task = env} : queue_pop(cores);
        Picoseconds end =
            free.time_ps + clock_round(draw_environment_s(environment, batch, stream) * ticks_per_s);
        last = clock_later(last, end);
        if (batch->envs > batch->cores) {
            queue_schedule(cores, free.task, end);
        }
    }
    while (cores->count > 0) {
        queue_pop(cores);
    }
    return (double)last / TICKS_IN_MEAN;
}

StepTimes step_times_draw(Arena *arena, const RlEnvironment *environment, EnvironmentBatch batch,
                          uint64_t seed) {
    double mean_s = batch.steps * (environment_core_s(environment) + batch.policy_s);
    batch.cores = batch.cores < batch.envs ? batch.cores : batch.envs;
    int rounds = (batch.envs + batch.cores - 1) / batch.cores;
    if (environment->variation == 0 && environment->reset_s == 0) {
        return (StepTimes){batch.serial_s + rounds * mean_s, NULL};
    }
    int even_rounds = rounds > MOST_DRAWN_FOR_A_CORE ? rounds - MOST_DRAWN_FOR_A_CORE : 0;
    batch.envs -= even_rounds * batch.cores;
    int count = (int)fmin(MOST_BATCHES, fmax(FEWEST_BATCHES, floor((double)DRAWS / batch.envs)));
    double *factors = ARENA_NEW(arena, double, count);
    gsl_rng *stream = random_stream(arena, seed, TABLE_ENTITY);
    EventQueue cores = queue_new(arena, batch.envs > batch.cores ? batch.cores : 1);
    StepTimes times = {0};
    for (int i = 0; i < count; i++) {
        factors[i] =
            batch.serial_s + mean_s * (even_rounds + draw_batch(environment, &batch, mean_s, &cores, stream));
        times.mean_s += factors[i] / count;
    }
    for (int i = 0; i < count; i++) {
        factors[i] /= times.mean_s;
    }
    const FactorTable *table = arena_copy(arena, &(FactorTable){factors, count}, 1, sizeof *table);
    times.variation = arena_copy(arena, &(Variation){draw_factor, table}, 1, sizeof(Variation));
    return times;
}
