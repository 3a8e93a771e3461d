#include "analysis/studies/obvious.h"

#include <math.h>

#include "analysis/search/search.h"
#include "analysis/search/textbook.h"

#define NEGLIGIBLE_GAP 0.005

/* False when the scenario pins the key to something else. */
static bool pin(ParallelSpec *spec, int *field, int value) {
    size_t offset = (size_t)((char *)field - (char *)spec);
    bool free_to = value == TEXTBOOK_OPEN || !origin_given(&spec->origin, offset) || *field == value;
    if (value != TEXTBOOK_OPEN) {
        *field = value;
        origin_set_given(&spec->origin, offset, true);
    }
    return free_to;
}

static void add(Arena *arena, const Scenario *scenario, const Plan *best, Textbook obvious, Study *study) {
    Scenario *pinned = arena_copy(arena, scenario, 1, sizeof *scenario);
    ParallelSpec *spec = &pinned->job.parallel;
    int data =
        cluster_gpus(&scenario->job.cluster) / obvious.tensor / (obvious.pipeline > 0 ? obvious.pipeline : 1);
    bool shards_over_all = obvious.zero == TEXTBOOK_OPEN || pin(spec, &spec->shard_group, 0);
    bool allowed = shards_over_all && pin(spec, &spec->tensor, obvious.tensor) &&
                   pin(spec, &spec->pipeline, obvious.pipeline) && pin(spec, &spec->context, 1) &&
                   pin(spec, &spec->expert, obvious.expert) && pin(spec, &spec->zero, obvious.zero) &&
                   (!GIVEN(spec, data) || obvious.pipeline == TEXTBOOK_OPEN || spec->data == data);
    if (!allowed || textbook_matches(&obvious, best)) {
        return;
    }
    if (!obvious.offered) {
        study_add_impossible(arena, study, obvious.label,
                             arena_format(arena, "not offered by %s", scenario->job.stack.label));
        return;
    }
    search_hold_batch(&pinned->job);
    int batch = pinned->job.training.global_batch;
    if (obvious.pipeline != TEXTBOOK_OPEN && batch % data != 0) {
        study_add_impossible(arena, study, obvious.label,
                             arena_format(arena,
                                          "a batch of %d cannot be shared evenly by %d copies of the model",
                                          batch, data));
        return;
    }
    spec->data = GIVEN(spec, data) ? spec->data : data;
    study_add(arena, study, obvious.label, pinned);
}

void obvious_add(Arena *arena, const Scenario *scenario, const Plan *best, Study *study) {
    Textbooks all = textbook_plans(&scenario->job);
    for (int i = 0; i < all.count && scenario->job.kind->has_bounds; i++) {
        add(arena, scenario, best, all.items[i], study);
    }
}

static const char *loss_label(const Result *result, const Result *best, Account account) {
    const TrainingSpec *own = &result->scenario.job.training, *bests = &best->scenario.job.training;
    if (account != ACCOUNT_COMPUTE) {
        return account_labels[account];
    }
    return own->recompute > bests->recompute ? "computing, since it recomputes to save memory"
                                             : "computing, in smaller or more hindered kernels";
}

const char *why_it_loses(Arena *arena, const StudyPoint *point, const Result *best) {
    const Result *result = point->result;
    if (!result) {
        return point->reason ? point->reason : "not reached";
    }
    const MemoryReport *memory = &result->memory;
    if (!memory->fits) {
        return arena_format(
            arena, "does not fit: it needs at least %s of %s%s",
            units_format_memory(arena, memory->device_fits ? memory->host_bytes : memory->needed_bytes),
            units_format_memory(arena,
                                memory->device_fits ? memory->host_capacity_bytes : memory->capacity_bytes),
            memory->device_fits ? " of host memory" : "");
    }
    if (result->refusal && !best->refusal) {
        return arena_format(arena, "does not start: %s", result->refusal);
    }
    if (result->tight && !best->tight) {
        return arena_format(arena, "a tight fit: at best it leaves %s free",
                            units_format_memory(arena, memory->capacity_bytes - memory->needed_bytes));
    }
    double gap = best->samples_per_s / result->samples_per_s - 1;
    if (gap < NEGLIGIBLE_GAP) {
        return "about as fast";
    }
    /* Steps may hold different batches, so the best one's parts are scaled to this one's. */
    double scale =
        (double)result->scenario.job.training.global_batch / best->scenario.job.training.global_batch;
    Account worst = ACCOUNT_COMPUTE;
    double most_s = -INFINITY;
    for (Account account = ACCOUNT_COMPUTE; account < ACCOUNT_COUNT; account++) {
        double more_s = result->breakdown.seconds[account] - scale * best->breakdown.seconds[account];
        worst = more_s > most_s ? account : worst;
        most_s = fmax(most_s, more_s);
    }
    return arena_format(arena, "takes %s: %s more a step on %s",
                        gap < 1 ? arena_format(arena, "%.0f%% longer", fmax(1, 100 * gap))
                                : arena_format(arena, "%.1f× as long", 1 + gap),
                        units_format(arena, most_s, UNIT_SECONDS), loss_label(result, best, worst));
}
