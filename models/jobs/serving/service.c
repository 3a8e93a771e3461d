#include "models/jobs/serving/service.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/parallel/placement.h"
#include "models/parallel/plan.h"

#define USUAL_REQUESTS 2000
#define USUAL_TURNS 10            /* of each client */
#define USUAL_ARRIVALS_S 300      /* long enough for a queue to settle */
#define MOST_TRIAL_REQUESTS 20000 /* in each replica */
#define SATURATED_TURNS 10
#define RATE_TOLERANCE 0.01
#define LEAST_RATE_SHARE 1e-3 /* of the most: requests then come one at a time */
#define CURVE_LEAST_GAIN 1.03

static Load poisson_load(const InferenceSpec *inference, double requests_per_s) {
    double usual =
        fmin(INFERENCE_LIMIT_REQUESTS / 10.0, fmax(USUAL_REQUESTS, requests_per_s * USUAL_ARRIVALS_S));
    return (Load){inference->requests ? inference->requests : (int)usual, .requests_per_s = requests_per_s};
}

Load serving_load(const Job *job) {
    const InferenceSpec *inference = &job->inference;
    if (inference->batch > 0) {
        return (Load){.requests = inference->batch};
    }
    if (inference->concurrency > 0) {
        return (Load){inference->requests ? inference->requests : USUAL_TURNS * inference->concurrency,
                      .clients = inference->concurrency};
    }
    return poisson_load(inference, inference->requests_per_s);
}

bool serving_has_targets(const Job *job) {
    return job->inference.targets.first_token_s > 0 || job->inference.targets.output_token_s > 0;
}

static bool check_layout(const Job *job, Error *error) {
    const ParallelSpec *plan = &job->parallel;
    const InferenceEngine *engine = job->inference.engine;
    if (!engine->splits_tensors && (plan->tensor > 1 || plan->expert > 1)) {
        return key_impossible(error, &plan->origin, plan->tensor > 1 ? "tensor" : "expert",
                              "%s splits a model only by its layers; use parallel.pipeline", engine->label);
    }
    if (!plan_check_degrees(plan, cluster_gpus(&job->cluster), error)) {
        return false;
    }
    if (plan->pipeline > job->model.transformer.layers) {
        return key_impossible(error, &plan->origin, "pipeline", "%d stages cannot share %d layers; use fewer",
                              plan->pipeline, job->model.transformer.layers);
    }
    return plan->tensor % plan->expert == 0 || (plan->expert % plan->tensor == 0 && plan->pipeline == 1) ||
           key_impossible(
               error, &plan->origin, "expert",
               "experts are spread over a part of a replica's %d tensor-parallel GPUs, or over whole "
               "replicas that have no pipeline; %d is neither",
               plan->tensor, plan->expert);
}

bool serving_generator(Arena *arena, const Job *job, const int **gpus, Generator **generator, Notes *notes,
                       Error *error) {
    if (!check_layout(job, error)) {
        return false;
    }
    const ParallelSpec *plan = &job->parallel;
    Placement placement = placement_of(job, 0, NULL);
    int *placed = ARENA_NEW(arena, int, placement.ranks);
    for (int rank = 0; rank < placement.ranks; rank++) {
        placed[rank] = placement_gpu(&placement, rank);
    }
    if (gpus) {
        *gpus = placed;
    }
    return generator_new(arena, job, (ReplicaLayout){plan->data, plan->tensor, plan->pipeline, plan->expert},
                         placed, serving_load(job), (PassExtras){0}, generator, notes, error);
}

/* Reorders `seconds`. */
static Latencies latencies_of(double *seconds, int count) {
    if (count == 0) {
        return (Latencies){NAN, NAN, NAN, NAN};
    }
    Latencies latencies = {0};
    for (int i = 0; i < count; i++) {
        latencies.mean_s += seconds[i] / count;
    }
    size_t size = (size_t)count, p99 = (size_t)ceil(0.99 * count), p90 = (size_t)ceil(0.9 * count);
    latencies.p99_s = gsl_stats_select(seconds, 1, size, p99 - 1);
    latencies.p90_s = gsl_stats_select(seconds, 1, p99, p90 - 1);
    latencies.p50_s = gsl_stats_select(seconds, 1, p90, (size + 1) / 2 - 1);
    return latencies;
}

static Service service_of(Arena *arena, const Job *job, Load load, const GeneratorRun *run) {
    const LatencyTargets *targets = &job->inference.targets;
    double *first_s = ARENA_NEW(arena, double, 3L * run->count), *whole_s = first_s + run->count,
           *each_s = whole_s + run->count;
    int decoded = 0, on_target = 0;
    for (int i = 0; i < run->count; i++) {
        const Request *request = &run->requests[i];
        first_s[i] = request->first_token_s - request->sent_s;
        whole_s[i] = request->last_token_s - request->sent_s;
        double token_s = request->output > 1 ? (whole_s[i] - first_s[i]) / (request->output - 1) : 0;
        each_s[decoded] = token_s;
        decoded += request->output > 1;
        on_target += (targets->first_token_s == 0 || first_s[i] <= targets->first_token_s) &&
                     (targets->output_token_s == 0 || token_s <= targets->output_token_s);
    }
    /* The last arrival is followed by a gap like the others. */
    double duration_s =
        fmax(run->outcome.end_s, load.requests_per_s > 0 ? load.requests / load.requests_per_s : 0);
    return (Service){load,
                     duration_s,
                     load.requests / duration_s,
                     latencies_of(first_s, run->count),
                     latencies_of(each_s, decoded),
                     latencies_of(whole_s, run->count),
                     serving_has_targets(job) ? (double)on_target / run->count : NAN};
}

typedef struct {
    const Job *job;
    Generator *generator;
    Load load;
    Service service;
    double steady_requests_per_s; /* from when the first batch has begun until the last request has */
} Trial;

/* The requests that the limits let one replica run at once. */
static int fullest_batch(const Job *job, const Generator *generator) {
    const InferenceSpec *inference = &job->inference;
    double by_tokens = inference->task == TASK_EMBED ? inference->max_batch_tokens / inference->prompt.mean
                                                     : generator->memory.cache_tokens /
                                                           (inference->prompt.mean + inference->output.mean);
    return (int)fmax(1, fmin(fmin(inference->max_batch, inference->max_batch_tokens), by_tokens));
}

static bool run_trial(Arena *scratch, void *context, Error *error) {
    (void)error;
    Trial *trial = context;
    GeneratorRun run = generator_run(scratch, trial->generator, trial->load, false);
    int first = (int)fmin(fullest_batch(trial->job, trial->generator), run.count) - 1, last = run.count - 1;
    trial->steady_requests_per_s = trial->job->parallel.data * (double)(last - first) /
                                   (run.requests[last].first_token_s - run.requests[first].first_token_s);
    trial->service = service_of(scratch, trial->job, trial->load, &run);
    return true;
}

static bool try_load(Trial *trial, Load load, Error *error) {
    trial->load = load;
    return arena_with_scratch(run_trial, trial, error);
}

static int in_all(const Job *job, double each) {
    return (int)fmin(INT32_MAX / 2.0, each * job->parallel.data);
}

static bool find_most_rate(Trial *trial, double *requests_per_s, Error *error) {
    double each = fmax(USUAL_REQUESTS / 4.0, SATURATED_TURNS * fullest_batch(trial->job, trial->generator));
    if (!try_load(trial, (Load){.requests = in_all(trial->job, each)}, error)) {
        return false;
    }
    *requests_per_s = isfinite(trial->steady_requests_per_s) && trial->steady_requests_per_s > 0
                          ? fmax(trial->steady_requests_per_s, trial->service.requests_per_s)
                          : trial->service.requests_per_s;
    return true;
}

/* Trials have the job's own count of requests if it has a rate, so that running it at the answer agrees. */
static Load trial_load(const Job *job, double requests_per_s) {
    InferenceSpec inference = job->inference;
    inference.requests = inference.requests_per_s > 0 ? inference.requests : 0;
    Load load = poisson_load(&inference, requests_per_s);
    load.requests = (int)fmin(load.requests, in_all(job, MOST_TRIAL_REQUESTS));
    return load;
}

static bool find_target_rate(Trial *trial, ServingFigures *figures, Error *error) {
    double high = figures->most_requests_per_s, low = LEAST_RATE_SHARE * high;
    figures->target_requests_per_s = 0;
    for (double rate = low; high > low * (1 + RATE_TOLERANCE); rate = sqrt(low * high)) {
        if (!try_load(trial, trial_load(trial->job, rate), error)) {
            return false;
        }
        if (trial->service.share_on_target >= TARGET_SHARE) {
            figures->target_requests_per_s = low = rate;
        } else {
            high = rate;
        }
    }
    return true;
}

bool serving_serve(Arena *arena, const Job *job, Serving *serving, Error *error) {
    const InferenceSpec *inference = &job->inference;
    ServingFigures *figures = &serving->figures;
    Trial trial = {.job = job, .generator = serving->generator};
    *figures = (ServingFigures){.memory = serving->generator->memory,
                                .slowdown = serving->generator->slowdown,
                                .most_requests_per_s = NAN,
                                .target_requests_per_s = NAN};
    bool has_limits = figures->memory.fits && !inference->boundless;
    if ((has_limits && (inference->requests_per_s > 0 || serving_has_targets(job)) &&
         !find_most_rate(&trial, &figures->most_requests_per_s, error)) ||
        (has_limits && serving_has_targets(job) && !find_target_rate(&trial, figures, error))) {
        return false;
    }
    Load load = serving_load(job);
    bool follows_targets = serving_has_targets(job) && inference->requests_per_s == 0 &&
                           inference->batch + inference->concurrency + inference->requests == 0;
    if (follows_targets) {
        load = figures->target_requests_per_s > 0
                   ? trial_load(job, figures->target_requests_per_s)
                   : (Load){in_all(job, USUAL_TURNS), .clients = job->parallel.data};
    }
    GeneratorRun *run = &serving->run;
    Service *service = &figures->service;
    *run = generator_run(arena, serving->generator, load, true);
    figures->outcome = run->outcome;
    *service = service_of(arena, job, load, run);
    run->stretches[run->stretch_count - 1].idle_s += service->duration_s - run->outcome.end_s;
    if (follows_targets && load.requests_per_s > 0) {
        /* Such a run stands for a service that goes on, so the wait for its last answers is not counted. */
        double kept = service->requests_per_s / load.requests_per_s;
        for (int i = 0; i < run->stretch_count; i++) {
            EngineWork whole = run->stretches[i];
            engine_work_add(&run->stretches[i], &whole, kept - 1);
        }
        service->duration_s *= kept;
        service->requests_per_s = load.requests_per_s;
    }
    return true;
}

bool serving_figures(Arena *scratch, const Job *job, ServingFigures *figures, Error *error) {
    Serving serving = {0};
    if (!serving_generator(scratch, job, NULL, &serving.generator, &(Notes){0}, error) ||
        !serving_serve(scratch, job, &serving, error)) {
        return false;
    }
    *figures = serving.figures;
    return true;
}

typedef struct {
    Arena *kept;
    const Job *job;
    ServingFigures *figures;
} Exploring;

/* Doubles the clients until the replicas are full, or gain nothing by it. */
static bool trace_curve(Arena *scratch, void *context, Error *error) {
    const Exploring *exploring = context;
    const Job *job = exploring->job;
    Trial trial = {.job = job};
    if (!serving_generator(scratch, job, NULL, &trial.generator, &(Notes){0}, error)) {
        return false;
    }
    trial.generator->slowdown = exploring->figures->slowdown;
    int fullest = fullest_batch(job, trial.generator);
    double before = 0;
    for (int doubled = 1; doubled < 2 * fullest; doubled *= 2) {
        double each = fmin(doubled, fullest);
        if (!try_load(&trial, (Load){in_all(job, USUAL_TURNS * each), .clients = in_all(job, each)}, error)) {
            return false;
        }
        ARRAY_PUSH(exploring->kept, &exploring->figures->curve, trial.service);
        if (trial.service.requests_per_s < before * CURVE_LEAST_GAIN) {
            break;
        }
        before = trial.service.requests_per_s;
    }
    return true;
}

bool serving_explore(Arena *arena, const Job *job, int threads, Measures *measures, Notes *notes,
                     Error *error) {
    (void)threads;
    (void)notes;
    return !measures->fits ||
           arena_with_scratch(trace_curve, &(Exploring){arena, job, measures->details}, error);
}
