#include <math.h>

#include "models/jobs/generation/program.h"
#include "models/jobs/serving/service.h"

/* A longer run is simulated in proportion, to stay within the engine's clock. */
#define LONGEST_PROGRAM_S 1e6
#define MOST_BASELINE_REQUESTS 100000
#define NOTABLE_SLOWDOWN 1.002
#define MISSED_TARGETS_S 1e9 /* ranks a plan behind all that meet them */

#define NO_TRAINING "a job with an inference section and no rl.algorithm serves, and trains nothing; "

static const RefusedKey refused[] = {
    {"training", NO_TRAINING "remove this section, and see inference.weights, prompt_tokens and requests"},
    {"input", NO_TRAINING "remove this section"},
    {"reliability", NO_TRAINING "it has no checkpoints to lose, so remove this section"},
    {"software.attention", NULL},
    {"software.collective_algorithm", NULL},
    {"software.*", NO_TRAINING "its software is inference.engine"},
    {"parallel.search", NULL},
    {"parallel.data", NULL},
    {"parallel.tensor", NULL},
    {"parallel.pipeline", NULL},
    {"parallel.expert", NULL},
    {"parallel.headroom", NULL},
    {"parallel.*", NO_TRAINING "its plan has only data, tensor, pipeline and expert"},
    {"inference.tensor", "this key is for the generator of language-model RL; a server's is parallel.tensor"},
    {0},
};

static const KindColumn columns[] = {
    {"requests_per_s", "inference.requests_per_s", "requests/s", UNIT_NONE},
    {"time_to_first_token_p90_s", "inference.time_to_first_token_p90_s", "first token p90", UNIT_SECONDS},
    {"time_per_output_token_p90_s", "inference.time_per_output_token_p90_s", "per token p90", UNIT_SECONDS},
    {"target_requests_per_s", "inference.target_requests_per_s", "on target/s", UNIT_NONE},
    {0},
};

static bool check_load(const InferenceSpec *inference, Error *error) {
    const char *const keys[] = {"batch", "concurrency", "request_rate"};
    const double sizes[] = {inference->batch, inference->concurrency, inference->requests_per_s};
    for (int i = 0, stated = -1; i < COUNT_OF(keys); i++) {
        if (sizes[i] > 0 && stated >= 0) {
            return key_error(
                error, &inference->origin, keys[i],
                "inference.%s says how requests arrive already; keep one of batch (all at once), "
                "concurrency (clients that wait for answers) and request_rate (at random)",
                keys[stated]);
        }
        stated = sizes[i] > 0 ? i : stated;
    }
    if (inference->batch > 0 && inference->requests > 0 && inference->requests != inference->batch) {
        return key_error(
            error, &inference->origin, "requests",
            "a batch of %d is the whole run; to serve %d requests so many at a time, write max_batch "
            "in place of batch",
            inference->batch, inference->requests);
    }
    return inference->requests == 0 || inference->requests >= inference->concurrency ||
           key_error(error, &inference->origin, "requests",
                     "%d is fewer than the %d clients, who each send at least one", inference->requests,
                     inference->concurrency);
}

static void note_load(Arena *arena, const Job *job, Notes *assumptions) {
    const InferenceSpec *inference = &job->inference;
    bool arrives = inference->concurrency > 0 || inference->requests_per_s > 0;
    if (inference->batch + inference->requests > 0) {
        return;
    }
    if (!arrives && serving_has_targets(job)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "inference.request_rate",
                  "Requests arrive at the highest rate that meets the targets (inference.request_rate).");
        return;
    }
    notes_add(arena, assumptions, NOTE_ASSUMED, "inference.requests",
              "A run of %d requests%s (inference.requests).", serving_load(job).requests,
              arrives ? "" : ", all waiting from the start");
}

static bool resolve(Arena *arena, Job *job, const Node *model, Notes *assumptions, Notes *notes,
                    Error *error) {
    InferenceSpec *inference = &job->inference;
    bool library = inference->concurrency == 0 && inference->requests_per_s == 0 && !serving_has_targets(job);
    if (!check_load(inference, error) ||
        !generation_resolve(arena, job, model, library, assumptions, notes, error)) {
        return false;
    }
    AttentionKernel newest = attention_newest(&job->cluster.gpu), usual = inference->engine->attention;
    DEFAULT_TO(&job->software, attention, usual < newest ? usual : newest);
    job->training.seq_len = (int)round(serving_request_tokens(job));
    job->training.global_batch = serving_load(job).requests;
    job->training.micro_batch = 1;
    job->training.steps = 1;
    note_load(arena, job, assumptions);
    return true;
}

static void add_participants(Arena *arena, const Job *job, const Serving *serving, const int *gpus,
                             Workforce *workforce) {
    const ReplicaMemory *memory = &serving->generator->memory;
    Role role = {.name = "replica", .runtime_bytes = memory->runtime_bytes};
    ARRAY_PUSH(arena, &role.threads,
               (RoleThread){.step = generation_program(arena, workforce, 0, serving->generator, &serving->run,
                                                       serving->scale)});
    role_hold(&role, POOL_WEIGHTS, memory->weight_bytes);
    role_hold(&role, POOL_ACTIVATIONS, memory->activation_bytes);
    role_hold(&role, POOL_LOGITS, memory->logit_bytes);
    role_hold(&role, POOL_CACHE, memory->cache_bytes);
    for (int kind = 0; kind < cluster_kinds(&job->cluster); kind++) {
        role.device = cluster_kind_device(&job->cluster, kind);
        ARRAY_PUSH(arena, &workforce->roles, role);
    }
    workforce->ranks = cluster_gpus(&job->cluster);
    for (int rank = 0; rank < workforce->ranks; rank++) {
        ARRAY_PUSH(arena, &workforce->participants,
                   (Participant){cluster_kind_of(&job->cluster, gpus[rank]), .gpu = gpus[rank]});
    }
}

static bool prepare(Arena *arena, Simulation *simulation, Error *error) {
    Job *job = simulation->job;
    Serving *serving = simulation->details = ARENA_NEW(arena, Serving, 1);
    serving->arena = arena;
    const int *gpus = NULL;
    if (!serving_generator(arena, job, &gpus, &serving->generator, &simulation->notes, error) ||
        !serving_serve(arena, job, serving, error)) {
        return false;
    }
    const Load *load = &serving->figures.service.load;
    serving->scale = fmin(1, LONGEST_PROGRAM_S / job->simulation.steps / serving->figures.service.duration_s);
    job->training.global_batch = (int)ceil(load->requests * serving->scale);
    add_participants(arena, job, serving, gpus, &simulation->workforce);

    /* An engine fills what is free with cache, and needs only the least of that. */
    const ReplicaMemory *memory = &serving->generator->memory;
    simulation->memory = memory_report(arena, job, &simulation->workforce);
    simulation->memory.needed_bytes -= memory->cache_bytes - memory->least_cache_bytes;
    if (!memory->fits) {
        simulation->memory = generation_overflow(memory, &simulation->memory);
    }
    if ((load->clients > 0 ? load->clients : load->requests) < job->parallel.data) {
        notes_add(arena, &simulation->notes, NOTE_APPROXIMATED, "parallel.data",
                  "Some of the %d replicas get no request, yet their power is counted as if they did.",
                  job->parallel.data);
    }
    return true;
}

static bool rank_s(Arena *arena, Simulation *simulation, double *seconds, Error *error) {
    (void)arena;
    (void)error;
    const ServingFigures *figures = &((const Serving *)simulation->details)->figures;
    const Service *service = &figures->service;
    *seconds = figures->target_requests_per_s > 0    ? 1 / figures->target_requests_per_s
               : figures->target_requests_per_s == 0 ? MISSED_TARGETS_S * service->request.mean_s
               : service->load.requests_per_s > 0    ? service->request.mean_s
                                                     : service->duration_s;
    return true;
}

static Accounts accounts_of(const EngineWork *work) {
    Accounts accounts = {.seconds = {[ACCOUNT_TENSOR] = work->traffic[REPLICA_TENSOR].seconds,
                                     [ACCOUNT_EXPERT] = work->traffic[REPLICA_EXPERTS].seconds,
                                     [ACCOUNT_PIPELINE] = work->traffic[REPLICA_STAGES].seconds,
                                     [ACCOUNT_BUBBLE] = work->bubble_s,
                                     [ACCOUNT_HOST] = work->host_s,
                                     [ACCOUNT_REQUEST_WAIT] = work->idle_s}};
    for (KernelsKind kind = 0; kind < KERNELS_KINDS; kind++) {
        accounts.seconds[ACCOUNT_PROMPTS] += work->kernels[FOR_PROMPTS][kind].seconds;
        accounts.seconds[ACCOUNT_DECODING] += work->kernels[FOR_DECODING][kind].seconds;
    }
    return accounts;
}

/* Where faults, jitter or shared links slowed the program, the requests are served again by passes that much
 * slower, since a queue does not grow in proportion. */
static bool measure(Arena *arena, const Simulation *simulation, Measures *measures, Error *error) {
    const Job *job = simulation->job;
    Serving *serving = simulation->details;
    double lost_s = measures->step_time_s / serving->scale - serving->figures.service.duration_s;
    double slowdown = 1 + lost_s / serving->run.outcome.busy_s;
    if (slowdown > NOTABLE_SLOWDOWN) {
        serving->generator->slowdown = slowdown;
        if (!serving_serve(serving->arena, job, serving, error)) {
            return false;
        }
    }
    const Service *service = &serving->figures.service;
    const Replica *replica = &serving->generator->replica;
    EngineWork work = generator_run_work(&serving->run);
    double flops = 0;
    for (KernelsKind kind = 0; kind < KERNELS_KINDS; kind++) {
        flops += work.kernels[FOR_PROMPTS][kind].flops + work.kernels[FOR_DECODING][kind].flops;
    }
    simulation->job->training.global_batch = service->load.requests;
    measures->details = arena_copy(arena, &serving->figures, 1, sizeof serving->figures);
    measures->step_time_s = service->duration_s;
    measures->samples_per_s = service->requests_per_s;
    measures->tokens_per_s = service->requests_per_s * serving_request_tokens(job);
    measures->mfu = flops / serving->generator->slowdown / service->duration_s /
                    datasheet_flops_per_s(replica->device, replica->narrow);
    measures->breakdown = measures->critical_path = accounts_of(&work);
    measures->bottleneck = serving_bottleneck(arena, job, &work);
    return true;
}

/* The baseline of scaling is one GPU with the whole load, or with a full queue where the targets set that. */
static void one_gpu_share(Job *job, int gpus) {
    (void)gpus;
    InferenceSpec *inference = &job->inference;
    inference->requests =
        (int)fmin(inference->requests, fmax(MOST_BASELINE_REQUESTS, inference->concurrency));
    inference->targets = (LatencyTargets){0};
    inference->boundless = true;
}

static int batch(const Job *job) {
    return serving_load(job).requests;
}

static LoadKeys load_keys(Arena *arena, const Job *job) {
    const InferenceSpec *inference = &job->inference;
    bool queued = inference->batch + inference->concurrency == 0 && inference->requests_per_s == 0 &&
                  !serving_has_targets(job);
    const LoadKey all[] = {{"inference.batch", inference->batch, true},
                           {"inference.concurrency", inference->concurrency, true},
                           {"inference.request_rate", inference->requests_per_s, false},
                           {"inference.requests", queued ? batch(job) : inference->requests, true}};
    LoadKeys keys = {0};
    for (int i = 0; i < COUNT_OF(all); i++) {
        if (all[i].value > 0) {
            ARRAY_PUSH(arena, &keys, all[i]);
        }
    }
    return keys;
}

static bool is_random(const Job *job) {
    const InferenceSpec *inference = &job->inference;
    return inference->requests_per_s > 0 || serving_has_targets(job) ||
           inference->prompt.deviation + inference->output.deviation > 0;
}

static bool is_paced(const Job *job, const Measures *measures) {
    return job->inference.requests_per_s > 0 && !serving_is_overloaded(measures->details);
}

static bool may_be(const ParallelSpec *plan, size_t offset, int own, int degree) {
    return !origin_given(&plan->origin, offset) || own == degree;
}

#define MAY_BE(plan, field, degree) may_be(plan, offsetof(ParallelSpec, field), (plan)->field, degree)

/* Experts are either split like the other layers, or whole on the GPUs of a replica. */
static Jobs layouts(Arena *arena, const Job *job) {
    const ParallelSpec *plan = &job->parallel;
    const TransformerSpec *model = &job->model.transformer;
    int gpus = cluster_gpus(&job->cluster);
    Jobs jobs = {0};
    for (int pipeline = 1; pipeline <= gpus && pipeline <= model->layers; pipeline++) {
        for (int tensor = 1; tensor <= gpus / pipeline && tensor <= model->heads; tensor++) {
            bool suits = gpus % (tensor * pipeline) == 0 && model->heads % tensor == 0 &&
                         MAY_BE(plan, tensor, tensor) && MAY_BE(plan, pipeline, pipeline) &&
                         MAY_BE(plan, data, gpus / tensor / pipeline);
            int choices = !GIVEN(plan, expert) && model->experts > 0 && tensor > 1 ? 2 : 1;
            for (int whole = 0; suits && whole < choices; whole++) {
                ARRAY_PUSH(arena, &jobs, *job);
                ParallelSpec *laid = &jobs.items[jobs.count - 1].parallel;
                laid->tensor = tensor;
                laid->pipeline = pipeline;
                laid->data = gpus / tensor / pipeline;
                laid->expert = whole ? tensor : plan->expert;
                laid->search = false;
            }
        }
    }
    return jobs;
}

const JobKind serving_kind = {
    .name = "inference",
    .selector = "inference",
    .refused = refused,
    .resolve = resolve,
    .batch_key = "inference.requests",
    .batch_noun = "requests",
    .batch = batch,
    .load_keys = load_keys,
    .is_random = is_random,
    .prepare = prepare,
    .one_gpu_share = one_gpu_share,
    .searches_by_default = true,
    .variants = layouts,
    .rank_s = rank_s,
    .measure = measure,
    .explore = serving_explore,
    .more_json = serving_json,
    .panels = serving_panels,
    .pace = serving_pace,
    .verdict = serving_verdict,
    .shortfall = serving_shortfall,
    .is_paced = is_paced,
    .software = serving_software,
    .columns = columns,
    .step_noun = "run",
    .priced_by_the_token = true,
    .text_errors = "serving",
    .other_errors = "serving",
    .sample_unit = "requests",
    .sample_heading = "requests",
    .rate_heading = "requests/s",
    .shared_work = "is held to one replica's limits on its batch",
};
