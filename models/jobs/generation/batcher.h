/* One replica's scheduler: from requests and limits to passes and latencies. It knows no model and no GPU,
 * and asks what a pass costs.
 *
 * Its work grows with the requests and not with their tokens: between two events, such as an arrival or a
 * request's end, all passes decode the same requests, so they are taken together at their mean length. */
#ifndef MODELS_JOBS_GENERATION_BATCHER_H
#define MODELS_JOBS_GENERATION_BATCHER_H

#include "models/spec/inference/engine.h"

typedef struct {
    int prompt, output; /* tokens; the pass that ends the prompt gives the first output */
    int shared;         /* of the prompt, those that are cached already and take no room; fewer than all */
    double sent_s;      /* in rising order. With clients it is filled in */
    double first_token_s, last_token_s; /* filled in */
} Request;

/* What goes through the model at once. */
typedef struct {
    double decoding;      /* requests, with one token each */
    double cached_tokens; /* that those attend to, together */
    double prompts;       /* or pieces of prompts */
    double prompt_tokens;
    double prompt_scores; /* the pairs of a prompt's token and an earlier one */
} Iteration;

typedef struct {
    Batching batching;
    int max_batch, max_tokens;
    double cache_tokens;
    double wasted_tokens;           /* by each request, in its last page */
    double reserved_output;         /* the share of its output that must fit to admit a request */
    int clients;                    /* each sends its next request when it is answered; 0 for none */
    double front_s, prompt_token_s; /* from sending a request until it can be admitted */
} BatcherRules;

typedef struct {
    void *context;
    /* It must not fall as `cached_tokens` grow. */
    double (*seconds)(void *context, const Iteration *iteration);
    /* From `start_s`, so many passes ran whose mean is `iteration`. May be NULL. */
    void (*ran)(void *context, const Iteration *iteration, double start_s, double times);
} IterationCosts;

typedef struct {
    double end_s, busy_s;
    double iterations, batch_sum; /* the second counts requests in passes */
    int largest_batch;
    double most_cache_tokens;
    long preemptions;
    double cache_bound_s,
        batch_bound_s; /* in which a request waited for room in the cache, or in the batch */
} BatcherOutcome;

/* The cache must hold any one request at its longest. */
BatcherOutcome batcher_run(Arena *arena, const BatcherRules *rules, const IterationCosts *costs,
                           Request *requests, int count);

#endif
