/* A serving job's replicas under its load, and what their users see. One step of such a job is the whole run.
 */
#ifndef MODELS_JOBS_SERVING_SERVICE_H
#define MODELS_JOBS_SERVING_SERVICE_H

#include "models/jobs/generation/generator.h"
#include "models/simulation/kind.h"

#define TARGET_SHARE 0.9 /* of the requests, which must meet the targets */

/* NAN where no request has one. */
typedef struct {
    double mean_s, p50_s, p90_s, p99_s;
} Latencies;

/* Of all the replicas together. */
typedef struct {
    Load load;
    double duration_s, requests_per_s;
    Latencies first_token, output_token, request;
    double share_on_target; /* NAN without targets */
} Service;

typedef ARRAY(Service) Services;

typedef struct {
    Service service;
    BatcherOutcome outcome; /* of one replica */
    ReplicaMemory memory;
    double most_requests_per_s;   /* from a queue that never empties; NAN when it was not needed */
    double target_requests_per_s; /* the highest that meets the targets: 0 for none, NAN without them */
    double slowdown;              /* of every pass, by faults and by links that replicas share */
    Services curve;               /* with more and more clients; only after serving_explore */
} ServingFigures;

/* What `prepare` keeps. */
typedef struct {
    Generator *generator;
    Arena *arena; /* the simulation's */
    GeneratorRun run;
    ServingFigures figures;
    double scale; /* of the engine's program */
} Serving;

/* service.c */
/* The load that the job states. Where it leaves the rate to its targets, that is 0. */
Load serving_load(const Job *job);
bool serving_has_targets(const Job *job);
/* Checks the job's plan, and gives its replicas. `gpus`, unless NULL, receives each rank's. */
bool serving_generator(Arena *arena, const Job *job, const int **gpus, Generator **generator, Notes *notes,
                       Error *error);
/* Fills in the run and the figures of `serving`, whose generator is there. */
bool serving_serve(Arena *arena, const Job *job, Serving *serving, Error *error);
bool serving_explore(Arena *arena, const Job *job, int threads, Measures *measures, Notes *notes,
                     Error *error);
/* Both of the above: the answer without the event engine. */
bool serving_figures(Arena *scratch, const Job *job, ServingFigures *figures, Error *error);

/* report.c: as in a JobKind. */
json_t *serving_json(const Job *job, const Measures *measures);
Panels serving_panels(Arena *arena, const Job *job, const Measures *measures);

/* verdict.c: likewise. */
const char *serving_pace(Arena *arena, const Job *job, const Measures *measures);
Strings serving_verdict(Arena *arena, const Job *job, const Measures *measures);
const char *serving_shortfall(const Job *job, const Measures *measures);
const char *serving_software(Arena *arena, const Job *job);
const char *serving_bottleneck(Arena *arena, const Job *job, const EngineWork *work);

static inline bool serving_is_overloaded(const ServingFigures *figures) {
    return figures->service.load.requests_per_s > figures->most_requests_per_s;
}

/* Those that count as its work: generated ones, or else embedded ones. */
static inline double serving_request_tokens(const Job *job) {
    return job->inference.task == TASK_EMBED ? job->inference.prompt.mean : job->inference.output.mean;
}

#endif
