#include <math.h>

#include "models/jobs/grpo/loop.h"

#define DEFAULT_PROMPTS 128
#define DEFAULT_SAMPLES 8
/* verl's memory_fraction beside a learner, and NeMo RL's without one. */
#define SHARED_FRACTION 0.6
#define OWN_FRACTION 0.8
#define MOST_RESPONSES (1 << 20)

#define IN_RL "in RL of a language model "
#define OWN_BATCH                                                                                            \
    IN_RL "the batch is rl.prompts × rl.samples_per_prompt, in rl.minibatches updates; set those"
#define OWN_LENGTHS                                                                                          \
    IN_RL "the lengths are inference.prompt_tokens and output_tokens, packed by rl.tokens_per_pass"
#define OWN_LOAD IN_RL "the requests are rl.prompts × rl.samples_per_prompt, all at once; remove the key"
#define NO_ENVIRONMENTS IN_RL "there are no environments; remove this key, or rl.algorithm"

static const RefusedKey refused[] = {
    {"training.global_batch", OWN_BATCH},
    {"training.accumulation", OWN_BATCH},
    {"training.seq_len", OWN_LENGTHS},
    {"training.lengths", OWN_LENGTHS},
    {"training.packing", OWN_LENGTHS},
    {"training.group_by_length", OWN_LENGTHS},
    {"training.image_size", OWN_LENGTHS},
    {"training.objective", IN_RL "the objective is rl.algorithm"},
    {"training.epochs",
     IN_RL "the passes over the responses are rl.epochs, and the job's length is training.steps"},
    {"input", IN_RL "the generator makes the data, so there is no loader; remove this section"},
    {"inference.task", OWN_LOAD},
    {"inference.batch", OWN_LOAD},
    {"inference.concurrency", OWN_LOAD},
    {"inference.request_rate", OWN_LOAD},
    {"inference.requests", OWN_LOAD},
    {"inference.targets", OWN_LOAD},
    {"rl.env", NO_ENVIRONMENTS},
    {"rl.envs", NO_ENVIRONMENTS},
    {"rl.rollout_steps", NO_ENVIRONMENTS},
    {"rl.groups", NO_ENVIRONMENTS},
    {"rl.cpu_nodes", NO_ENVIRONMENTS},
    {"rl.cpu_node_cores", NO_ENVIRONMENTS},
    {"rl.tuning", NO_ENVIRONMENTS},
    {0},
};

static const KindColumn columns[] = {
    {"generation_s", "phases_s.generation", "generation", UNIT_SECONDS},
    {"update_s", "phases_s.update", "update", UNIT_SECONDS},
    {0},
};

static bool read_parked(Arena *arena, RlSpec *rl, Error *error) {
    static const char *const names[] = {"weights", "optimizer", "reference",
                                        NULL}; /* by the bits of Parked */
    const Node *list = rl->parked_node;
    int count = !list ? 0 : list->kind == NODE_LIST ? list->children.count : 1;
    for (int i = 0; i < count; i++) {
        int bit = 0;
        if (!keys_read_value(arena, &(Key){.type = KEY_CHOICE, .choices = names},
                             list->kind == NODE_LIST ? list->children.items[i] : list, "rl.parked", &bit,
                             error)) {
            return false;
        }
        rl->parked |= 1U << (unsigned)bit;
    }
    return true;
}

static bool check_sizes(const Job *job, Error *error) {
    const RlSpec *rl = &job->rl;
    const Origin *origin = &rl->origin;
    double responses = (double)rl->prompts * rl->samples_per_prompt;
    double longest = job->inference.prompt.max + job->inference.output.max;
    if (responses > MOST_RESPONSES) {
        return key_error(error, origin, "prompts", "%.0f responses in a step are past rigsim's limit of %d",
                         responses, MOST_RESPONSES);
    }
    if (rl->minibatches > responses) {
        return key_error(error, origin, "minibatches", "%.0f responses cannot make %d minibatches", responses,
                         rl->minibatches);
    }
    if (rl->tokens_per_pass > 0 && job->training.micro_batch > 1) {
        return key_error(error, origin, "tokens_per_pass",
                         "it replaces training.micro_batch; keep one of them");
    }
    if (rl->padded_to > 0 && rl->padded_to < longest) {
        return key_error(error, origin, "padded_to",
                         "a prompt and its response may have %.0f tokens, which is more", longest);
    }
    return rl->mode == RL_ASYNC || !GIVEN(rl, queue) ||
           key_error(
               error, origin, "queue",
               "generation waits for each update, so nothing queues; remove it, or set rl.mode to async");
}

/* Generation can only run beside learning on GPUs of its own. */
static bool resolve_gpus(Arena *arena, Job *job, Notes *assumptions, Error *error) {
    RlSpec *rl = &job->rl;
    const ParallelSpec *plan = &job->parallel;
    int gpus = cluster_gpus(&job->cluster);
    if (GIVEN(rl, actor_gpus)) {
        return rl->actor_gpus > 0 ||
               key_error(error, &rl->origin, "actor_gpus",
                         "a language model generates on GPUs; leave the key out to share them all");
    }
    rl->actor_gpus = RL_GPUS_SHARED;
    if (rl->mode == RL_ASYNC) {
        double replica = fmax(1, plan->tensor) * fmax(1, plan->pipeline) * fmax(1, plan->context);
        rl->actor_gpus =
            (int)fmax(0, gpus - replica * (plan->data > 0 ? plan->data : fmax(1, round(gpus / replica / 2))));
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl.actor_gpus", "%s (rl.actor_gpus).",
                  plan->search && !GIVEN(plan, data)
                      ? "The fastest split of the GPUs between generating and learning"
                      : "The GPUs that the learners leave generate");
    }
    return true;
}

static void note_idle_keys(Arena *arena, Job *job, Notes *notes) {
    RlSpec *rl = &job->rl;
    bool has_reference = rl->reference && job->training.finetune == FINETUNE_FULL;
    const struct {
        bool idle;
        const char *key, *reason;
    } rules[] = {
        {rl->algorithm != RL_PPO && rl->critic_micro_batch > 0, "rl.critic_micro_batch",
         ": only ppo has a critic"},
        {!grpo_shares_gpus(job) && GIVEN(rl, sleeps) && !rl->sleeps, "rl.sleeps",
         ": the engine has GPUs of its own"},
        {!has_reference && rl->parked & PARKED_REFERENCE, "rl.parked",
         " on the reference, which has no weights of its own"},
        {rl->tokens_per_pass > 0 && GIVEN(&job->training, padding_free), "training.padding_free",
         " with rl.tokens_per_pass"},
    };
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].idle) {
            notes_add(arena, notes, NOTE_NO_EFFECT, rules[i].key, "%s has no effect%s.", rules[i].key,
                      rules[i].reason);
        }
    }
}

static bool resolve(Arena *arena, Job *job, const Node *model, Notes *assumptions, Notes *notes,
                    Error *error) {
    RlSpec *rl = &job->rl;
    InferenceSpec *inference = &job->inference;
    DEFAULT_TO(rl, prompts, DEFAULT_PROMPTS);
    DEFAULT_TO(rl, samples_per_prompt, rl->algorithm == RL_PPO ? 1 : DEFAULT_SAMPLES);
    DEFAULT_TO(rl, minibatches, 1);
    DEFAULT_TO(rl, epochs, 1);
    DEFAULT_TO(rl, reference, true);
    DEFAULT_TO(rl, sleeps, true);
    DEFAULT_TO(rl, queue, rl->mode == RL_ASYNC);
    if (!GIVEN(rl, prompts) || !GIVEN(rl, samples_per_prompt)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl", "rl.prompts: %d, rl.samples_per_prompt: %d.",
                  rl->prompts, rl->samples_per_prompt);
    }
    SET_GIVEN(inference, task, true);
    if (!read_parked(arena, rl, error) || !resolve_gpus(arena, job, assumptions, error) ||
        !generation_resolve(arena, job, model, true, assumptions, notes, error) || !check_sizes(job, error)) {
        return false;
    }
    if (inference->engine->pool == POOL_AS_ASKED) {
        DEFAULT_TO(inference, max_batch, (int)fmin(grpo_responses(job), INFERENCE_LIMIT_BATCH));
    } else {
        DEFAULT_TO(inference, memory_fraction, grpo_shares_gpus(job) ? SHARED_FRACTION : OWN_FRACTION);
    }
    job->training.seq_len = (int)round(inference->prompt.mean + inference->output.mean);
    job->training.global_batch = grpo_responses(job);
    job->training.micro_batch = rl->tokens_per_pass > 0 ? 1 : job->training.micro_batch;
    note_idle_keys(arena, job, notes);
    return true;
}

static bool prepare(Arena *arena, Simulation *simulation, Error *error) {
    const Job *job = simulation->job;
    if (job->rl.actor_gpus == 0 || job_training_gpus(job) < 1) {
        return key_impossible(error, &job->rl.origin, GIVEN(&job->rl, actor_gpus) ? "actor_gpus" : "mode",
                              "the cluster's GPUs do not suffice for some that only generate and others that "
                              "learn; add GPUs, or remove this key to share them");
    }
    return grpo_prepare(arena, simulation, error);
}

/* A quarter, half or three quarters of the GPUs generate, in whole nodes where there are enough. */
static Jobs splits(Arena *arena, const Job *job) {
    int gpus = cluster_gpus(&job->cluster), unit = job->cluster.nodes >= 4 ? job->cluster.gpus_per_node : 1;
    bool open = job->parallel.search && job->rl.mode == RL_ASYNC && !GIVEN(&job->rl, actor_gpus) &&
                !GIVEN(&job->parallel, data) && gpus > 1;
    Jobs jobs = {0};
    for (int quarters = 1; quarters <= (open ? 3 : 1); quarters++) {
        Job split = *job;
        split.rl.actor_gpus =
            open ? unit * (int)fmin(fmax(1, round(quarters / 4.0 * gpus / unit)), (double)gpus / unit - 1)
                 : job->rl.actor_gpus;
        if (jobs.count > 0 && jobs.items[jobs.count - 1].rl.actor_gpus == split.rl.actor_gpus) {
            continue;
        }
        /* The generator's layout is the same for every plan of the learners. If there is none, each will say
         * why. */
        if (split.rl.actor_gpus != 0 && job_training_gpus(&split) > 0) {
            (void)grpo_generate(arena, &split, &(GrpoLoop){0}, &(Notes){0}, &(Error){0});
        }
        ARRAY_PUSH(arena, &jobs, split);
    }
    return jobs;
}

/* Behind a slower generator all plans take as long, so the learners' own time breaks the tie. */
static bool rank_s(Arena *arena, Simulation *simulation, double *seconds, Error *error) {
    const double tie_share = 0.01;
    double phases_s[RL_PHASES];
    if (!grpo_phases_s(arena, simulation, phases_s, error)) {
        return false;
    }
    *seconds = grpo_step_s(simulation->job, phases_s) +
               (simulation->job->rl.mode == RL_ASYNC ? tie_share * phases_s[RL_UPDATE] : 0);
    return true;
}

static void one_gpu_share(Job *job, int gpus) {
    RlSpec *rl = &job->rl;
    rl->prompts = (int)fmax(1, round((double)rl->prompts / gpus));
    rl->minibatches = (int)fmin(rl->minibatches, grpo_responses(job));
    rl->actor_gpus = RL_GPUS_SHARED;
    rl->mode = RL_SYNC;
    rl->queue = 0;
    rl->parked = 0;
    job->inference.tensor = 1;
    job->inference.boundless = true;
    job->training.global_batch = grpo_responses(job);
}

static int batch(const Job *job) {
    return job->rl.prompts;
}

static bool is_random(const Job *job) {
    return job->inference.prompt.deviation + job->inference.output.deviation > 0;
}

const JobKind grpo_kind = {
    .name = "grpo",
    .selector = "rl.algorithm",
    .refused = refused,
    .resolve = resolve,
    .batch_key = "rl.prompts",
    .batch_noun = "prompts",
    .batch = batch,
    .is_random = is_random,
    .prepare = prepare,
    .one_gpu_share = one_gpu_share,
    .searches_by_default = true,
    .variants = splits,
    .rank_s = rank_s,
    .measure = grpo_measure,
    .more_json = grpo_json,
    .panels = grpo_panels,
    .verdict = grpo_verdict,
    .columns = columns,
    .text_errors = "grpo",
    .other_errors = "grpo",
    .sample_unit = "responses",
    .sample_heading = "responses",
    .rate_heading = "responses/s",
    .shared_work = "must read all the weights for fewer responses at a time",
};
