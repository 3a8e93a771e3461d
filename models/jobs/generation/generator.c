#include "models/jobs/generation/generator.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "sim/engine/random.h"

#define FIRST_STRETCH_S 1e-4

/* Entities of random streams, which no thread has. */
#define PROMPTS_ENTITY (UINT64_MAX - 1)
#define OUTPUTS_ENTITY (UINT64_MAX - 2)
#define ARRIVALS_ENTITY (UINT64_MAX - 3)

typedef struct {
    Generator *generator;
    GeneratorRun *run;
    double busy_until_s;
} Running;

static int share_of(int count, int replicas) {
    return (count + replicas - 1) / replicas;
}

bool generator_new(Arena *arena, const Job *job, ReplicaLayout layout, const int *gpus, Load load,
                   PassExtras extras, Generator **generator, Notes *notes, Error *error) {
    Generator *made = *generator = ARENA_NEW(arena, Generator, 1);
    Fabric *fabric = NULL;
    bool alone = layout.tensor * layout.pipeline * layout.expert == 1;
    if (!replica_of(arena, job, layout, gpus, &made->replica, notes, error) ||
        (!alone && !fabric_build(arena, &job->cluster, &fabric, error))) {
        return false;
    }
    made->memory = replica_memory(arena, &made->replica,
                                  share_of(load.clients ? load.clients : load.requests, layout.replicas));
    made->costs = pass_costs_new(arena, &made->replica, fabric, gpus, extras);
    made->seed = (uint64_t)job->simulation.seed;
    made->slowdown = 1;
    return true;
}

/* One length from each of `count` equal shares of the spread, in a random order, so that a short run has the
 * mean and the tail of a long one. The longest is that of all `total`: a run ends with it. */
static int *draw_lengths(Arena *arena, const Lengths *lengths, int count, int total, gsl_rng *stream) {
    int *drawn = ARENA_NEW(arena, int, count);
    double *tokens = ARENA_NEW(arena, double, count), sum = 0;
    for (int i = 0; i < count - 1; i++) {
        tokens[i] = lengths->deviation > 0 ? lengths_quantile(lengths, (i + 0.5) / count) : lengths->mean;
        sum += tokens[i];
    }
    double longest = lengths_longest(lengths, total);
    double others = (count * lengths->mean - lengths_longest(lengths, count)) / sum, owed = 0;
    for (int i = 0; i < count; i++) {
        double wanted = i < count - 1 ? fmin(tokens[i] * others, lengths->max) + owed : longest;
        drawn[i] = (int)fmax(1, fmin(round(wanted), ceil(lengths->max)));
        owed = wanted - drawn[i];
    }
    if (lengths->deviation > 0) {
        gsl_ran_shuffle(stream, drawn, (size_t)count, sizeof *drawn);
    }
    return drawn;
}

/* Poisson arrivals are dealt to the replicas in turn, and stretched to have exactly their rate. */
static void draw_arrivals(Request *requests, int count, double span_s, int replicas, gsl_rng *stream) {
    double time = 0;
    for (int i = 0; i < count; i++) {
        requests[i].sent_s = time;
        time += replicas > 1 ? gsl_ran_gamma(stream, replicas, 1) : gsl_ran_exponential(stream, 1);
    }
    for (int i = 0; i < count; i++) {
        requests[i].sent_s *= span_s / time;
    }
}

static Request *draw_requests(Arena *arena, const Generator *generator, Load load, int count) {
    const Replica *replica = &generator->replica;
    const InferenceSpec *inference = replica->inference;
    int group = load.group > 0 ? load.group : 1;
    const int *prompts =
        draw_lengths(arena, &inference->prompt, share_of(count, group), share_of(load.requests, group),
                     random_stream(arena, generator->seed, PROMPTS_ENTITY));
    const int *outputs = draw_lengths(arena, &inference->output, count, load.requests,
                                      random_stream(arena, generator->seed, OUTPUTS_ENTITY));
    Request *requests = ARENA_NEW(arena, Request, count);
    for (int i = 0; i < count; i++) {
        int prompt = prompts[i / group];
        int shared = !replica->engine->shares_prefixes || i == 0 ? 0
                     : i % group                                 ? prompt
                                                                 : inference->shared_prompt_tokens;
        requests[i] = (Request){prompt, outputs[i], .shared = shared < prompt ? shared : prompt - 1};
    }
    if (load.requests_per_s > 0) {
        draw_arrivals(requests, count, load.requests / load.requests_per_s, replica->layout.replicas,
                      random_stream(arena, generator->seed, ARRIVALS_ENTITY));
    }
    return requests;
}

static double seconds(void *context, const Iteration *iteration) {
    const Generator *generator = ((Running *)context)->generator;
    return generator->slowdown * pass_seconds(generator->costs, iteration, 0, NULL);
}

/* The run's length is not known yet, so stretches are joined in pairs whenever they run out. */
static EngineWork *stretch_at(GeneratorRun *run, double time_s) {
    while (time_s >= RUN_STRETCHES * run->stretch_s) {
        for (int i = 0; i < RUN_STRETCHES; i++) {
            EngineWork moved = run->stretches[i];
            run->stretches[i] = (EngineWork){0};
            engine_work_add(&run->stretches[i / 2], &moved, 1);
        }
        run->stretch_s *= 2;
    }
    run->stretch_count = (int)(time_s / run->stretch_s) + 1;
    return &run->stretches[run->stretch_count - 1];
}

static void ran(void *context, const Iteration *iteration, double start_s, double times) {
    Running *running = context;
    const Generator *generator = running->generator;
    EngineWork *work = stretch_at(running->run, start_s);
    double passes = times * generator->slowdown;
    work->idle_s += fmax(0, start_s - running->busy_until_s);
    running->busy_until_s = start_s + passes * pass_seconds(generator->costs, iteration, passes, work);
}

GeneratorRun generator_run(Arena *arena, Generator *generator, Load load, bool recorded) {
    const Replica *replica = &generator->replica;
    const InferenceEngine *engine = replica->engine;
    bool served = load.clients > 0 || load.requests_per_s > 0;
    bool embeds = replica->inference->task == TASK_EMBED;
    BatcherRules rules = {
        .batching = embeds && engine->batching != BATCHING_PADDED ? BATCHING_WHOLE : engine->batching,
        .max_batch = replica->inference->max_batch,
        .max_tokens = (int)fmin(INT32_MAX, (double)replica->inference->max_batch_tokens *
                                               (engine->overlaps_stages ? replica->layout.pipeline : 1)),
        .cache_tokens = generator->memory.cache_tokens -
                        (engine->shares_prefixes ? replica->inference->shared_prompt_tokens : 0),
        .wasted_tokens = (engine->block_tokens - 1) / 2.0,
        .reserved_output = engine->reserved_output,
        .clients = share_of(load.clients, replica->layout.replicas),
        .front_s = served ? engine->times.front_s : 0,
        .prompt_token_s = served ? engine->times.prompt_token_s : 0,
    };
    GeneratorRun run = {.count = share_of(load.requests, replica->layout.replicas),
                        .stretch_s = FIRST_STRETCH_S};
    if (load.clients > 0) {
        /* Where clients do not divide evenly, the busiest replica gets more of the requests too. */
        run.count = (int)ceil((double)load.requests * rules.clients / load.clients);
    }
    run.requests = draw_requests(arena, generator, load, run.count);
    run.stretches = recorded ? ARENA_NEW(arena, EngineWork, RUN_STRETCHES) : NULL;
    IterationCosts costs = {&(Running){generator, &run, 0}, seconds, recorded ? ran : NULL};
    run.outcome = batcher_run(arena, &rules, &costs, run.requests, run.count);
    return run;
}

EngineWork generator_run_work(const GeneratorRun *run) {
    EngineWork all = {0};
    for (int i = 0; i < run->stretch_count; i++) {
        engine_work_add(&all, &run->stretches[i], 1);
    }
    return all;
}
