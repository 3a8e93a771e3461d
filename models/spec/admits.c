#include "models/spec/admits.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define RULE(section, field, broken, text)                                                                   \
    {                                                                                                        \
        (broken) && !(asked && asked->section.field == job->section.field &&                                 \
                      (!asked->parallel.search || GIVEN(&asked->section, field))),                           \
        {                                                                                                    \
#section "." #field, text                                                                        \
        }                                                                                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A new rule is a row here, and a flag under `requires` that switches it on. `asked` may be NULL. */
static bool admits(const Job *asked, const Job *job, StackReason *reason) {
    const StackOffers *offers = &job->stack.offers;
    const StackRequirements *required = &job->stack.requirements;
    const ParallelSpec *plan = &job->parallel;
    Recompute recompute = job->training.recompute;
    int replicas = plan->data * plan->context;
    bool staged = plan->pipeline > 1, sharded = plan->zero > 0 && replicas > 1;
    bool hybrid = sharded && plan->shard_group > 0 && plan->shard_group < replicas;
    const struct {
        bool broken;
        StackReason reason;
    } rules[] = {
        RULE(parallel, tensor, !offers->tensor && plan->tensor > 1, "offers no tensor parallelism"),
        RULE(parallel, sequence, !offers->sequence && plan->sequence && plan->tensor > 1,
             "offers no sequence parallelism"),
        RULE(parallel, context, !offers->context && plan->context > 1, "offers no context parallelism"),
        RULE(parallel, expert, !offers->expert && plan->expert > 1, "offers no expert parallelism"),
        RULE(parallel, pipeline, !offers->pipeline && staged, "offers no pipeline"),
        RULE(parallel, chunks, !offers->interleaving && staged && plan->chunks > 1, "offers no interleaving"),
        RULE(parallel, schedule, !offers->zero_bubble && staged && plan->schedule == SCHEDULE_ZERO_BUBBLE,
             "offers no zero-bubble schedule"),
        RULE(parallel, zero, sharded && plan->zero > offers->highest_zero, "does not offer this ZeRO stage"),
        RULE(parallel, zero, sharded && staged && plan->zero > offers->highest_zero_with_pipeline,
             "does not offer this ZeRO stage in a pipeline"),
        RULE(parallel, shard_group, !offers->hybrid_sharding && hybrid, "offers no hybrid sharding"),
        RULE(training, recompute, !offers->selective_recompute && recompute == RECOMPUTE_SELECTIVE,
             "offers no selective recomputation"),
        RULE(training, recompute, !offers->per_op_recompute && recompute == RECOMPUTE_PER_OP,
             "offers no per-op recomputation"),
        RULE(parallel, schedule, required->only_1f1b && staged && plan->schedule != SCHEDULE_1F1B,
             "has no schedule but 1f1b"),
    };
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].broken) {
            *reason = rules[i].reason;
            return false;
        }
    }
    return true;
}

bool stack_admits(const Job *job, StackReason *reason) {
    return admits(NULL, job, reason);
}

bool stack_admits_proposal(const Job *asked, const Job *job) {
    return admits(asked, job, &(StackReason){0});
}

void stack_note_refusal(Arena *arena, const Job *job, Notes *notes) {
    StackReason reason;
    if (!stack_admits(job, &reason)) {
        notes_add(arena, notes, NOTE_WARNING, reason.key,
                  "%s is simulated as written, but rigsim's %s stack %s.", reason.key, job->stack.name,
                  reason.text);
    }
}

const char *stack_refusal(Arena *arena, const Job *job) {
    StackReason reason;
    return stack_admits(job, &reason)
               ? NULL
               : arena_format(arena, "rigsim's %s stack %s", job->stack.name, reason.text);
}
