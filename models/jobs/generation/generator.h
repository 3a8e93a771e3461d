/* Replicas under a load. They share it evenly, so the busiest is simulated for all: its requests are drawn,
 * and the batcher serves them at the cost of the replica's passes. */
#ifndef MODELS_JOBS_GENERATION_GENERATOR_H
#define MODELS_JOBS_GENERATION_GENERATOR_H

#include "models/jobs/generation/cache.h"
#include "models/jobs/generation/passes.h"

#define RUN_STRETCHES 48

/* Of all the replicas together. With neither clients nor a rate, all requests wait from the start. */
typedef struct {
    int requests;
    int clients;
    double requests_per_s;
    int group; /* so many in a row have one prompt; 0 for 1 */
} Load;

typedef struct {
    Replica replica;
    ReplicaMemory memory;
    PassCosts *costs;
    uint64_t seed;
    double slowdown; /* a factor on every pass; starts at 1 */
} Generator;

typedef struct {
    Request *requests; /* of one replica */
    int count;
    BatcherOutcome outcome;
    /* Equal stretches of time. Those of passes that begin in one are all counted there. */
    EngineWork *stretches; /* NULL unless it was recorded */
    int stretch_count;
    double stretch_s;
} GeneratorRun;

/* `gpus` has each rank's, and `load` is the largest that it must fit. */
bool generator_new(Arena *arena, const Job *job, ReplicaLayout layout, const int *gpus, Load load,
                   PassExtras extras, Generator **generator, Notes *notes, Error *error);
GeneratorRun generator_run(Arena *arena, Generator *generator, Load load, bool recorded);
EngineWork generator_run_work(const GeneratorRun *run);

#endif
