#include "analysis/report/result_verdict.h"

#include <math.h>

#include "analysis/answer/advice/advice.h"
#include "analysis/cost/projection.h"
#include "analysis/report/kind_report.h"
#include "models/parallel/plan.h"
#include "sim/base/text.h"

/* Below this, a difference between two simulations is rounding. */
#define LEAST_SLOWDOWN 0.0005
#define LEAST_GAIN 0.005

/* A range this many times the usual one is worth a sentence. */
#define NOTABLY_WIDER 1.1
#define MOST_DOUBTS_NAMED 2

const char *weak_evidence_text(Arena *arena, const Range *range) {
    if (range->doubts.count == 0 ||
        (range->runs > 0 && range->error < NOTABLY_WIDER * range->checked_error)) {
        return NULL;
    }
    TextBuilder text = {0};
    for (int i = 0; i < range->doubts.count && i < MOST_DOUBTS_NAMED; i++) {
        text_append(arena, &text, arena_format(arena, "%s%s", i ? "; " : "", range->doubts.items[i].reason));
    }
    return arena_format(arena, "%s%s, so the time may be %.0f%% off", text_of(&text),
                        range->doubts.count > MOST_DOUBTS_NAMED ? " (among other doubts)" : "",
                        100 * range->error);
}

double scaling_to_show(const Result *result) {
    return result_is_paced(result) ? NAN : result->scaling_efficiency;
}

const char *scaling_remark(Arena *arena, const Result *result) {
    if (!(round(100 * scaling_to_show(result)) > 100) || !result->scenario.job.kind->shared_work) {
        return NULL;
    }
    const Job *job = &result->scenario.job;
    return arena_format(arena, "Scaling passes 100%% because one GPU alone %s.", job->kind->shared_work);
}

static const char *headroom_sentence(Arena *arena, const Result *result) {
    const MemoryReport *memory = &result->memory;
    const Choice *choice = &result->choice;
    if (!memory->fits || !choice->tight_plan || choice->tight_speedup < 1 + LEAST_GAIN) {
        return NULL;
    }
    return arena_format(
        arena, "The last %s would buy %.0f%% more speed (--set parallel.headroom=0).",
        units_format_memory(arena, memory->capacity_bytes *
                                       (result->scenario.job.parallel.headroom - choice->tight_headroom)),
        100 * (choice->tight_speedup - 1));
}

static void add_headline(Arena *arena, const Result *result, Strings *verdict) {
    const MemoryReport *memory = &result->memory;
    const Scenario *scenario = &result->scenario;
    const Job *job = &scenario->job;
    Measures measures = result_measures(result);
    const char *speed = job->kind->pace ? job->kind->pace(arena, job, &measures)
                                        : arena_format(arena, "%s a step, %s %s/s",
                                                       units_format(arena, result->step_time_s, UNIT_SECONDS),
                                                       figures_text(arena, result_rate(result)),
                                                       work_of(&scenario->job).unit);
    if (memory->fits) {
        strings_add(arena, verdict, "%s fits on %s and %s%s.", job->model.name, scenario->cluster_name,
                    job->kind->pace ? "" : "takes ", speed);
    } else if (!memory->device_fits) {
        strings_add(arena, verdict, "Does not fit: %s needed on each %s, which has %s.",
                    units_format_memory(arena, memory->needed_bytes), memory->device_label,
                    units_format_memory(arena, memory->capacity_bytes));
    } else {
        strings_add(arena, verdict, "Does not fit: %s of host memory needed on a node that has %s.",
                    units_format_memory(arena, memory->host_bytes),
                    units_format_memory(arena, memory->host_capacity_bytes));
    }
    if (!memory->fits && !job->kind->pace) {
        strings_add(arena, verdict, "If it did, it would take %s.", speed);
    }
    Strings own = job->kind->verdict ? job->kind->verdict(arena, job, &measures) : (Strings){0};
    for (int i = 0; i < own.count; i++) {
        ARRAY_PUSH(arena, verdict, own.items[i]);
    }
}

Strings result_verdict(Arena *arena, const Result *result) {
    Strings verdict = {0};
    const MemoryReport *memory = &result->memory;
    const Scenario *scenario = &result->scenario;
    add_headline(arena, result, &verdict);
    double gain = result->advice ? result->advice->gain_over_one_node : NAN;
    if (isfinite(gain)) {
        int decimals = gain < 0.1 ? 3 : gain < 10 ? 2 : 0;
        strings_add(arena, &verdict, "%d nodes deliver %.*f× the throughput of 1%s.",
                    scenario->job.cluster.nodes, decimals, gain, gain < 1 ? ": one alone is faster" : "");
    }
    strings_add(arena, &verdict, "%s", result->bottleneck);
    double efficiency = scaling_to_show(result);
    const char *scaling =
        isnan(efficiency) || (cluster_gpus(&scenario->job.cluster) == 1 && efficiency > 0.995)
            ? ""
            : arena_format(arena, "Scaling efficiency %.0f%%, ", 100 * efficiency);
    strings_add(arena, &verdict, "Plan: %s. %s%.0f%% of peak arithmetic (MFU).",
                plan_text(arena, &scenario->job), scaling, 100 * result->mfu);
    if (scaling_remark(arena, result)) {
        strings_add(arena, &verdict, "%s", scaling_remark(arena, result));
    }
    if (headroom_sentence(arena, result)) {
        strings_add(arena, &verdict, "%s", headroom_sentence(arena, result));
    }
    if (result->choice.unfinished) {
        strings_add(arena, &verdict,
                    "The plan search ran out of work: another plan may take up to %.0f%% less time.",
                    100 * result->choice.most_time_missed);
    }
    const char *weak =
        memory->fits && result->projection ? weak_evidence_text(arena, &result->projection->range) : NULL;
    if (weak) {
        strings_add(arena, &verdict, "Weak evidence: %s.", weak);
    }
    return verdict;
}

Strings faults_verdict(Arena *arena, const Result *result) {
    Strings verdict = {0};
    const Result *healthy = result->healthy;
    if (!healthy) {
        return verdict;
    }
    const char *faults = faults_text(arena, &result->scenario.job.faults);
    double slowdown = result->step_time_s / healthy->step_time_s - 1;
    if (slowdown < LEAST_SLOWDOWN) {
        strings_add(arena, &verdict, "With %s, a step takes no longer than on the healthy cluster.", faults);
        return verdict;
    }
    double extra_usd = result->projection->cost_usd - healthy->projection->cost_usd;
    strings_add(arena, &verdict, "With %s, every step takes %.1f%% longer: %s instead of %s.", faults,
                100 * slowdown, units_format(arena, result->step_time_s, UNIT_SECONDS),
                units_format(arena, healthy->step_time_s, UNIT_SECONDS));
    const char *waste = result->gpus == 1
                            ? "That"
                            : arena_format(arena,
                                           "The GPUs wait for the slowest, which wastes the work of "
                                           "%s of the %d. That",
                                           figures_text(arena, result_lost_gpus(result)), result->gpus);
    strings_add(arena, &verdict, "%s adds %s%s for %s.", waste,
                units_format(arena, result->projection->time_s - healthy->projection->time_s, UNIT_SECONDS),
                isnan(extra_usd)
                    ? ""
                    : arena_format(arena, " and %s (%s)",
                                   money_text(arena, result->scenario.economics.currency, extra_usd),
                                   basis_names[result->scenario.economics.basis]),
                work_text(arena, result->projection->work));
    return verdict;
}
