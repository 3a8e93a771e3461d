#include "analysis/bottleneck.h"

#include "analysis/input_limit.h"

/* A part of the step smaller than this is not worth a buyer's attention. */
#define NOTABLE_SHARE 0.1

/* The critical path runs through the computing of every stage in turn, so only the ranks see a bubble. */
static double held_s(const Result *result, Account account) {
    if (account == ACCOUNT_INPUT) {
        return input_wait_s(result);
    }
    return (account == ACCOUNT_BUBBLE ? &result->breakdown : &result->critical_path)->seconds[account];
}

Account bottleneck_account(const Result *result) {
    Account largest = ACCOUNT_COMPUTE + 1;
    for (Account account = largest; account < ACCOUNT_COUNT; account++) {
        largest = held_s(result, account) > held_s(result, largest) ? account : largest;
    }
    return held_s(result, largest) >= NOTABLE_SHARE * result->step_time_s ? largest : ACCOUNT_COMPUTE;
}

const char *bottleneck_sentence(Arena *arena, const Result *result) {
    Account account = bottleneck_account(result);
    if (account == ACCOUNT_COMPUTE) {
        return arena_format(arena, "The GPUs' own speed is the limit: they compute for %.0f%% of each step.",
                            100 * result->breakdown.seconds[account] / result->step_time_s);
    }
    if (account == ACCOUNT_INPUT && !result->scenario.job.input.loader.synthetic) {
        return input_limit_sentence(arena, result);
    }
    double share = held_s(result, account) / result->step_time_s;
    bool on_links = (account >= ACCOUNT_TENSOR && account <= ACCOUNT_PIPELINE) || account == ACCOUNT_OFFLOAD;
    const char *link = "";
    for (int i = 0; on_links && i < result->links.count && !*link; i++) {
        const LinkUse *use = &result->links.items[i];
        if (use->joins_devices || account == ACCOUNT_OFFLOAD) {
            link = arena_format(arena, "; the busiest link is %s, at %.0f%% of its capacity", use->kind,
                                100 * use->busy);
        }
    }
    return arena_format(arena, "The %s is %s, which takes %.0f%% of each step%s.",
                        share > 0.5 ? "limit" : "main loss", account_labels[account], 100 * share, link);
}
