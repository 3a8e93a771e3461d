/* The launchers' rules are model-labelled, from the source of Megatron-LM d98e8a6, torchtitan b5bcd76,
 * DeepSpeed edaa722, Transformers 5.27.1 and PyTorch 2.13. */
#include "models/spec/admits.h"

/* A plan in the terms that the rules use, and what has been held against it. */
typedef struct {
    const Job *asked, *job; /* the first may be NULL */
    const ParallelSpec *plan;
    const TrainingSpec *training;
    const TransformerSpec *model; /* all zero for other models */
    int replicas, shards, token_parts;
    bool staged, hybrid, by_ring, by_heads;

    int objections;
    int about_job; /* of those, the ones that no plan can mend */
    int unexcused; /* and the ones about a key that the user left open */
    StackReason first;
} Hearing;

static void object(Hearing *hearing, StackReason reason, int *tally) {
    hearing->first = hearing->objections++ ? hearing->first : reason;
    if (tally) {
        ++*tally;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define IS_PINNED(hearing, section, field)                                                                   \
    (hearing->asked && hearing->asked->section.field == hearing->job->section.field &&                       \
     (!hearing->asked->parallel.search || GIVEN(&hearing->asked->section, field)))
/* A rule about a key of the plan, and one about the job itself. */
#define RULE(section, field, broken, says)                                                                   \
    ((broken) ? object(h, (StackReason){#section "." #field, says, NULL},                                    \
                       IS_PINNED(h, section, field) ? NULL : &h->unexcused)                                  \
              : (void)0)
#define JOB_RULE(key, broken, says)                                                                          \
    ((broken) ? object(h, (StackReason){key, says, NULL}, &h->about_job) : (void)0)
/* NOLINTEND(bugprone-macro-parentheses) */

static void check_offers(Hearing *h) {
    const StackOffers *offers = &h->job->stack.offers;
    const ParallelSpec *plan = h->plan;
    Recompute recompute = h->training->recompute;
    bool sharded = h->shards > 1;
    RULE(parallel, tensor, !offers->tensor && plan->tensor > 1, "offers no tensor parallelism");
    RULE(parallel, sequence, !offers->sequence && plan->sequence && plan->tensor > 1,
         "offers no sequence parallelism");
    RULE(parallel, context, !offers->context && plan->context > 1, "offers no context parallelism");
    RULE(parallel, expert, !offers->expert && plan->expert > 1, "offers no expert parallelism");
    RULE(parallel, pipeline, !offers->pipeline && h->staged, "offers no pipeline");
    RULE(parallel, chunks, !offers->interleaving && h->staged && plan->chunks > 1, "offers no interleaving");
    RULE(parallel, schedule, !offers->zero_bubble && h->staged && plan->schedule == SCHEDULE_ZERO_BUBBLE,
         "offers no zero-bubble schedule");
    RULE(parallel, zero, sharded && plan->zero > offers->highest_zero, "does not offer this ZeRO stage");
    RULE(parallel, zero, sharded && h->staged && plan->zero > offers->highest_zero_with_pipeline,
         "does not offer this ZeRO stage in a pipeline");
    RULE(parallel, shard_group, !offers->hybrid_sharding && h->hybrid, "offers no hybrid sharding");
    RULE(training, recompute, !offers->selective_recompute && recompute == RECOMPUTE_SELECTIVE,
         "offers no selective recomputation");
    RULE(training, recompute, !offers->per_op_recompute && recompute == RECOMPUTE_PER_OP,
         "offers no per-op recomputation");
    RULE(parallel, schedule,
         h->job->stack.requirements.only_1f1b && h->staged && plan->schedule != SCHEDULE_1F1B,
         "has no schedule but 1f1b");
}

static void check_megatron(Hearing *h) {
    const ParallelSpec *plan = h->plan;
    const TransformerSpec *model = h->model;
    const SoftwareSpec *software = &h->job->software;
    int tokens = h->training->seq_len, kv_heads = model->kv_heads;
    int local_kv_heads = kv_heads > plan->tensor ? kv_heads / plan->tensor : 1;
    bool unsequenced = plan->tensor > 1 && !plan->sequence;
    JOB_RULE("training.finetune", h->training->finetune == FINETUNE_QLORA, "has no QLoRA");
    JOB_RULE("training.offload", h->training->offload == OFFLOAD_ALL, "does not offload weights");
    RULE(parallel, tensor, kv_heads % plan->tensor && plan->tensor % kv_heads,
         "needs a tensor degree that divides the key-value heads, or is a multiple of them");
    RULE(parallel, tensor, !model->experts && model->ffn % plan->tensor,
         "needs a tensor degree that divides the feed-forward width");
    RULE(parallel, sequence, model->experts && unsequenced,
         "needs sequence parallelism beside tensor parallelism for experts");
    RULE(parallel, sequence, software->overlap_tensor && unsequenced,
         "overlaps tensor traffic only under sequence parallelism");
    RULE(parallel, sequence, plan->context == 1 && tokens % h->token_parts,
         "needs a sequence length that the tensor degree divides");
    RULE(parallel, context, plan->context > 1 && tokens % h->token_parts,
         "needs a sequence that splits evenly into two parts for each context rank");
    RULE(parallel, context, plan->context > 1 && software->attention == ATTENTION_UNFUSED,
         "needs fused attention for context parallelism");
    RULE(parallel, context_exchange, h->by_heads && local_kv_heads % plan->context,
         "needs an all-to-all context degree that divides each tensor rank's key-value heads");
    RULE(parallel, context_exchange,
         h->by_ring && model->sliding_window > 0 && model->sliding_window < tokens,
         "has no ring context for a sliding window");
    RULE(parallel, chunks, h->staged && plan->chunks > 1 && job_micro_batches(h->job) < plan->pipeline,
         "interleaves only with at least as many micro-batches as stages");
    RULE(parallel, schedule, h->staged && plan->schedule != SCHEDULE_1F1B, "has no schedule but 1f1b");
    RULE(training, recompute, h->training->recompute == RECOMPUTE_PER_OP, "has no per-op recomputation");
}

/* torchtitan and the Trainer both build on fully_shard. */
static void check_fully_shard(Hearing *h) {
    const ParallelSpec *plan = h->plan;
    JOB_RULE("training.offload", h->training->offload == OFFLOAD_OPTIMIZER,
             "does not offload the optimizer alone");
    RULE(parallel, zero, plan->zero == 1 && h->replicas > 1, "has no ZeRO-1");
    RULE(parallel, context_exchange, h->by_heads, "has no all-to-all context");
    RULE(parallel, zero, plan->zero == 0 && plan->context > 1,
         "always shards weights over the context ranks");
    RULE(parallel, shard_group, plan->zero > 0 && h->shards % plan->context,
         "needs a shard group that the context degree divides");
    RULE(parallel, expert, h->shards * plan->tensor % plan->expert,
         "needs an expert degree that divides shard group × tensor");
    RULE(training, recompute, h->training->recompute == RECOMPUTE_SELECTIVE,
         "has no selective recomputation");
}

static void check_torchtitan(Hearing *h) {
    const ParallelSpec *plan = h->plan;
    const TrainingSpec *training = h->training;
    bool ragged = (int64_t)training->micro_batch * training->seq_len % h->token_parts;
    JOB_RULE("model", h->model->positions != POSITIONS_ROTARY, "has only transformers with rotary positions");
    JOB_RULE("training.finetune", training->finetune == FINETUNE_QLORA, "has no QLoRA");
    JOB_RULE("training.precision", training->precision == PRECISION_FP16, "has no fp16");
    check_fully_shard(h);
    RULE(parallel, tensor, h->model->kv_heads % plan->tensor,
         "needs a tensor degree that divides the key-value heads");
    RULE(parallel, sequence, plan->context == 1 && ragged,
         "needs a tensor degree that divides a micro-batch's tokens");
    RULE(parallel, context, plan->context > 1 && ragged,
         "needs a micro-batch whose tokens split evenly into two parts for each context rank");
    RULE(parallel, pipeline, h->staged && h->model->tied_embeddings, "has no pipeline with tied embeddings");
}

static void check_deepspeed(Hearing *h) {
    const ParallelSpec *plan = h->plan;
    Offload offload = h->training->offload;
    Recompute recompute = h->training->recompute;
    int least_zero = offload == OFFLOAD_ALL ? 3 : offload == OFFLOAD_OPTIMIZER;
    RULE(parallel, shard_group, h->hybrid && plan->zero < 3, "shards over a group only under ZeRO-3");
    RULE(parallel, shard_group, h->hybrid && (least_zero > 0 || plan->expert > 1),
         "does not combine a shard group with offload or expert parallelism");
    RULE(parallel, zero, plan->zero < least_zero && h->replicas > 1,
         "needs ZeRO-1 to offload the optimizer, and ZeRO-3 to offload weights");
    RULE(parallel, zero, h->staged && plan->zero > 1, "has no ZeRO-2 or 3 in a pipeline");
    RULE(parallel, schedule, h->staged && plan->schedule != SCHEDULE_1F1B, "has no schedule but 1f1b");
    RULE(parallel, chunks, h->staged && plan->chunks > 1, "has no interleaving");
    RULE(parallel, sequence, plan->sequence && plan->tensor > 1, "has no sequence parallelism");
    RULE(parallel, context_exchange, h->by_ring, "has no ring context");
    RULE(training, recompute, recompute == RECOMPUTE_SELECTIVE || recompute == RECOMPUTE_PER_OP,
         "has only full recomputation");
}

static void check_trainer(Hearing *h) {
    const ParallelSpec *plan = h->plan;
    RULE(parallel, pipeline, h->staged, "has no pipeline");
    if (h->job->software.sharding == SHARDING_DEEPSPEED) {
        check_deepspeed(h);
        return;
    }
    check_fully_shard(h);
    RULE(parallel, sequence, plan->sequence && plan->tensor > 1, "has no sequence parallelism");
    RULE(parallel, tensor, plan->tensor > 1 && h->model->positions != POSITIONS_ROTARY,
         "has no tensor-parallel plan for this model");
    RULE(parallel, tensor, plan->tensor > 1 && h->training->finetune == FINETUNE_QLORA,
         "has no tensor parallelism for 4-bit weights");
    RULE(parallel, context,
         plan->context > 1 && (!h->model->causal || h->job->software.attention == ATTENTION_UNFUSED),
         "needs a causal model and fused attention for context parallelism");
    RULE(parallel, expert, plan->expert > 1 && plan->expert % plan->tensor,
         "needs an expert degree that the tensor degree divides");
    RULE(training, recompute, h->training->recompute == RECOMPUTE_PER_OP, "has no per-op recomputation");
}

static void check_loop(Hearing *h) {
    const ParallelSpec *plan = h->plan;
    JOB_RULE("training.offload", h->training->offload == OFFLOAD_OPTIMIZER,
             "does not offload the optimizer alone");
    RULE(parallel, tensor, plan->tensor > 1, "has only data parallelism");
    RULE(parallel, sequence, plan->sequence && plan->tensor > 1, "has only data parallelism");
    RULE(parallel, context, plan->context > 1, "has only data parallelism");
    RULE(parallel, expert, plan->expert > 1, "has only data parallelism");
    RULE(parallel, pipeline, h->staged, "has only data parallelism");
    RULE(parallel, zero, h->training->offload == OFFLOAD_ALL && plan->zero < 2 && h->replicas > 1,
         "offloads only under FSDP, which is ZeRO-2 or 3");
}

static void (*const launcher_checks[LAUNCHER_COUNT])(Hearing *) = {
    [LAUNCHER_MEGATRON] = check_megatron,   [LAUNCHER_TORCHTITAN] = check_torchtitan,
    [LAUNCHER_DEEPSPEED] = check_deepspeed, [LAUNCHER_TRAINER] = check_trainer,
    [LAUNCHER_LOOP] = check_loop,
};

static Hearing open_hearing(const Job *asked, const Job *job) {
    static const TransformerSpec no_transformer = {0};
    const ParallelSpec *plan = &job->parallel;
    int replicas = plan->data * plan->context;
    int shards = plan->zero == 0 ? 1 : plan->shard_group ? plan->shard_group : replicas;
    return (Hearing){
        .asked = asked,
        .job = job,
        .plan = plan,
        .training = &job->training,
        .model =
            model_traits(&job->model).form == FORM_TRANSFORMER ? &job->model.transformer : &no_transformer,
        .replicas = replicas,
        .shards = shards,
        /* A causal ring gives each rank an early and a late part. */
        .token_parts = (plan->sequence ? plan->tensor : 1) * (plan->context > 1 ? 2 * plan->context : 1),
        .staged = plan->pipeline > 1,
        .hybrid = shards > 1 && shards<replicas, .by_ring = plan->context> 1 &&
                  plan->context_exchange == EXCHANGE_RING,
        .by_heads = plan->context > 1 && plan->context_exchange == EXCHANGE_ALL_TO_ALL,
    };
}

static Hearing before_launcher(Hearing hearing, Launcher launcher) {
    int earlier = hearing.objections;
    launcher_checks[launcher](&hearing);
    hearing.first.refuser = earlier == 0 ? launcher_labels[launcher] : NULL;
    return hearing;
}

/* A launcher that can run the job at all comes before one that only likes its plan. */
static bool is_milder(const Hearing *a, const Hearing *b) {
    return a->about_job != b->about_job   ? a->about_job < b->about_job
           : a->unexcused != b->unexcused ? a->unexcused < b->unexcused
                                          : a->objections < b->objections;
}

static Hearing hear(const Job *asked, const Job *job) {
    Hearing offered = open_hearing(asked, job);
    check_offers(&offered);
    Hearing mildest = offered;
    bool any = false;
    for (Launcher launcher = 0; launcher < LAUNCHER_COUNT; launcher++) {
        if (job->stack.requirements.launchers[launcher]) {
            Hearing hearing = before_launcher(offered, launcher);
            mildest = !any || is_milder(&hearing, &mildest) ? hearing : mildest;
            any = true;
        }
        if (any && mildest.objections == 0) {
            break;
        }
    }
    return mildest;
}

bool stack_admits(const Job *job, StackReason *reason) {
    Hearing hearing = hear(NULL, job);
    *reason = hearing.objections ? hearing.first : *reason;
    return hearing.objections == 0;
}

StackVerdict stack_judge_proposal(const Job *asked, const Job *job) {
    Hearing hearing = hear(asked, job);
    return (StackVerdict){hearing.objections, hearing.unexcused == 0};
}

bool stack_admits_proposal(const Job *asked, const Job *job) {
    return stack_judge_proposal(asked, job).passes;
}

static const char *refusal_text(Arena *arena, const Job *job, StackReason reason) {
    if (!reason.refuser) {
        return arena_format(arena, "rigsim's %s stack %s", job->stack.name, reason.text);
    }
    int launchers = 0;
    for (Launcher launcher = 0; launcher < LAUNCHER_COUNT; launcher++) {
        launchers += job->stack.requirements.launchers[launcher];
    }
    return arena_format(
        arena, "%s %s%s", reason.refuser, reason.text,
        launchers > 1 ? arena_format(arena, ", and nothing else under %s starts this plan", job->stack.label)
                      : "");
}

const char *stack_refusal(Arena *arena, const Job *job) {
    StackReason reason = {0};
    return stack_admits(job, &reason) ? NULL : refusal_text(arena, job, reason);
}

void stack_note_refusal(Arena *arena, const Job *job, Notes *notes) {
    StackReason reason = {0};
    if (!stack_admits(job, &reason)) {
        notes_add(arena, notes, NOTE_WARNING, reason.key, "%s is simulated as written, but %s.", reason.key,
                  refusal_text(arena, job, reason));
    }
}
