#include "analysis/studies/obvious.h"

#include <math.h>

#include "analysis/search/search.h"

#define OPEN (-1)
#define NEGLIGIBLE_GAP 0.005

typedef struct {
    const char *label;
    bool applies, offered;
    int tensor, pipeline, expert, zero;
} Obvious;

/* False when the scenario pins the key to something else. */
static bool pin(ParallelSpec *spec, int *field, int value) {
    size_t offset = (size_t)((char *)field - (char *)spec);
    bool free_to = value == OPEN || !origin_given(&spec->origin, offset) || *field == value;
    if (value != OPEN) {
        *field = value;
        origin_set_given(&spec->origin, offset, true);
    }
    return free_to;
}

static bool matches(int wanted, int value) {
    return wanted == OPEN || wanted == value;
}

static void add(Arena *arena, const Scenario *scenario, const Plan *best, Obvious obvious, Study *study) {
    Scenario *pinned = arena_copy(arena, scenario, 1, sizeof *scenario);
    ParallelSpec *spec = &pinned->job.parallel;
    int data =
        cluster_gpus(&scenario->job.cluster) / obvious.tensor / (obvious.pipeline > 0 ? obvious.pipeline : 1);
    bool shards_over_all = obvious.zero == OPEN || pin(spec, &spec->shard_group, 0);
    bool allowed = shards_over_all && pin(spec, &spec->tensor, obvious.tensor) &&
                   pin(spec, &spec->pipeline, obvious.pipeline) && pin(spec, &spec->context, 1) &&
                   pin(spec, &spec->expert, obvious.expert) && pin(spec, &spec->zero, obvious.zero) &&
                   (!GIVEN(spec, data) || obvious.pipeline == OPEN || spec->data == data);
    bool is_best = best->tensor == obvious.tensor && matches(obvious.pipeline, best->pipeline) &&
                   best->context == 1 && matches(obvious.expert, best->expert) &&
                   (obvious.zero == OPEN || (obvious.zero == best->zero && !best->shard_group));
    if (!obvious.applies || !allowed || is_best) {
        return;
    }
    if (!obvious.offered) {
        study_add_impossible(arena, study, obvious.label,
                             arena_format(arena, "not offered by %s", scenario->job.stack.label));
        return;
    }
    search_hold_batch(&pinned->job);
    int batch = pinned->job.training.global_batch;
    if (obvious.pipeline != OPEN && batch % data != 0) {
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
    const Job *job = &scenario->job;
    const StackOffers *offers = &job->stack.offers;
    int per_node = job->cluster.gpus_per_node, nodes = job->cluster.nodes;
    bool several = nodes * per_node > 1, transformer = model_traits(&job->model).splittable;
    bool splits = transformer && per_node > 1 && job->model.transformer.heads % per_node == 0;
    const Obvious all[] = {
        {"plain data parallel", several, true, 1, 1, 1, 0},
        {"FSDP", several, offers->highest_zero >= 3, 1, 1, 1, 3},
        {"tensor within each node", splits, offers->tensor, per_node, OPEN, OPEN, OPEN},
        {"a pipeline stage on each node", transformer && nodes > 1 && nodes <= job->model.transformer.layers,
         offers->pipeline, splits && offers->tensor ? per_node : 1, nodes, OPEN, OPEN},
    };
    for (int i = 0; i < COUNT_OF(all) && job->kind->has_bounds; i++) {
        add(arena, scenario, best, all[i], study);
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
            units_format_memory(arena, memory->device_fits ? memory->host_bytes : memory->total_bytes),
            units_format_memory(arena,
                                memory->device_fits ? memory->host_capacity_bytes : memory->capacity_bytes),
            memory->device_fits ? " of host memory" : "");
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
