/* GPU counts as a sweep of one axis, on which the nodes, the GPUs in each and the batch move together. */
#include <math.h>

#include "analysis/studies/sweep/sweep.h"
#include "scenarios/reader/schema.h"
#include "topologies/system.h"

typedef struct {
    Arena *arena;
    Sweep *sweep;
    const Job *job; /* as the scenario gives it */
    int node_gpus;
    int batch;       /* the scenario's own, on its own cluster; 0 leaves the default to the sweep */
    int shard_group; /* 0 unless it is written out */
    LoadKeys load;   /* that weak scaling multiplies, for a kind that has load_keys */
} Scaling;

static const Node *count_node(Arena *arena, double count) {
    Node *node = tree_scalar(arena, arena_format(arena, "%.0f", count), false);
    node->file = "--gpus";
    return node;
}

static bool set(const Scaling *scaling, const char *key, const Node *value, Error *error) {
    return scenario_set(scaling->arena, &scaling->sweep->document, key,
                        value ? value : tree_new(scaling->arena, NODE_NULL), error);
}

/* Holds the board still, so that fewer GPUs are its first slots and more are further nodes like it. */
static bool settle_node(Scaling *scaling, int most_gpus, Error *error) {
    const Cluster *cluster = &scaling->job->cluster;
    Arena *arena = scaling->arena;
    scaling->node_gpus = cluster->nodes > 1 ? cluster->gpus_per_node : cluster->slots_per_node;
    int slots = cluster->slots_per_node;
    bool torus = cluster->interconnect == INTERCONNECT_TORUS;
    /* One GPU says nothing of the machine that would hold more, and a slice is cut to size. */
    if ((cluster_gpus(cluster) == 1 || (torus && cluster->nodes == 1)) && !cluster->system &&
        !GIVEN(cluster, slots_per_node)) {
        const Interconnect *wiring = GIVEN(cluster, interconnect) ? &cluster->interconnect : NULL;
        Board board;
        if (!board_usual_gpus(arena, &cluster->gpu, wiring, most_gpus, &slots, error) ||
            !board_choose(arena, &cluster->gpu, wiring, slots, &board, error)) {
            return false;
        }
        scaling->node_gpus = slots = torus || slots > board.slots ? slots : board.slots;
    }
    notes_add(arena, &scaling->sweep->assumptions, NOTE_ASSUMED, "cluster.gpus",
              "GPUs fill one node of %d, and then further nodes like it.", scaling->node_gpus);
    Node *lanes = tree_new(arena, NODE_LIST);
    for (int slot = 0; slot < cluster->pcie.lanes.count; slot++) {
        tree_add(arena, lanes, NULL, count_node(arena, cluster->pcie.lanes.items[slot]));
    }
    if (cluster->other_gpus.count > 0) {
        notes_add(arena, &scaling->sweep->notes, NOTE_REMARK, "cluster.other_gpus",
                  "cluster.other_gpus stay as many at every count; the GPUs added are the %s.",
                  cluster->gpu.label);
    }
    return (lanes->children.count < 2 || set(scaling, "cluster.pcie.lanes", lanes, error)) &&
           (torus || set(scaling, "cluster.slots_per_node", count_node(arena, slots), error));
}

static int replica_gpus(const ParallelSpec *parallel) {
    return (int)fmin((double)parallel->tensor * parallel->pipeline * parallel->context,
                     CLUSTER_LIMIT_GPUS + 1);
}

static bool settle_plan(Scaling *scaling, Error *error) {
    const ParallelSpec *parallel = &scaling->job->parallel;
    Notes *assumptions = &scaling->sweep->assumptions;
    if (parallel->search) {
        notes_add(scaling->arena, assumptions, NOTE_ASSUMED, "parallel",
                  "Each count is on its own best plan%s.",
                  parallel->origin.node && parallel->origin.node->children.count > 1
                      ? ", within the keys given under parallel"
                      : "");
    } else {
        notes_add(
            scaling->arena, assumptions, NOTE_ASSUMED, "parallel",
            "The layout under parallel is kept, and more GPUs are more copies of it (parallel.data). With "
            "--set parallel=auto each count gets its own best plan.");
    }
    if (GIVEN(parallel, data)) {
        notes_add(scaling->arena, &scaling->sweep->notes, NOTE_REMARK, "parallel.data",
                  "parallel.data is %d only on the scenario's own cluster; here it follows the GPU count.",
                  parallel->data);
    }
    scaling->shard_group = parallel->shard_group;
    return !GIVEN(parallel, data) || set(scaling, "parallel.data", NULL, error);
}

static void settle_own_batch(Scaling *scaling) {
    const JobKind *kind = scaling->job->kind;
    const RlSpec *rl = &scaling->job->rl;
    Notes *assumptions = &scaling->sweep->assumptions;
    int gpus = cluster_gpus(&scaling->job->cluster);
    scaling->batch = kind->batch(scaling->job);
    if (kind->load_keys) {
        bool weak = scaling->sweep->kind == SWEEP_WEAK_SCALING;
        scaling->load = weak ? kind->load_keys(scaling->arena, scaling->job) : scaling->load;
        scaling->batch = 0;
        notes_add(scaling->arena, assumptions, NOTE_ASSUMED, kind->batch_key, "%s",
                  weak ? "Weak scaling: the load grows with the GPUs."
                       : "Strong scaling: every count gets the same load; --weak grows it with the GPUs.");
    } else if (scaling->sweep->kind == SWEEP_WEAK_SCALING) {
        notes_add(scaling->arena, assumptions, NOTE_ASSUMED, kind->batch_key,
                  "Weak scaling: %s grows with the GPUs, at %g for each (%d on the scenario's own %d).",
                  kind->batch_key, (double)scaling->batch / gpus, scaling->batch, gpus);
    } else {
        notes_add(scaling->arena, assumptions, NOTE_ASSUMED, kind->batch_key,
                  "Strong scaling: every count shares out the same %d %s; --weak adds more with "
                  "the GPUs.",
                  scaling->batch, kind->batch_noun);
    }
    if (rl->actor_gpus > 0) {
        notes_add(scaling->arena, assumptions, NOTE_ASSUMED, "rl.actor_gpus",
                  "About %.0f%% of the GPUs only act, as in the scenario; where that leaves too few, all act "
                  "and learn.",
                  100.0 * rl->actor_gpus / gpus);
    }
}

static bool settle_batch(Scaling *scaling, Error *error) {
    const Job *job = scaling->job;
    const TrainingSpec *training = &job->training;
    Sweep *sweep = scaling->sweep;
    int gpus = cluster_gpus(&job->cluster);
    bool weak = sweep->kind == SWEEP_WEAK_SCALING;
    if (job->kind->batch_key) {
        settle_own_batch(scaling);
        return true;
    }
    scaling->batch = weak || GIVEN(training, global_batch) ? training->global_batch : 0;
    if (GIVEN(training, accumulation)) {
        double batch = (double)training->accumulation * fmax(1, training->micro_batch) * job->parallel.data;
        scaling->batch = (int)fmin(batch, INT32_MAX);
        notes_add(scaling->arena, &sweep->notes, NOTE_REMARK, "training.accumulation",
                  "training.accumulation is taken as the global batch that it makes on the scenario's own %d "
                  "GPUs%s: %d.",
                  gpus, training->micro_batch ? "" : " at a micro-batch of 1", scaling->batch);
    }
    if (weak) {
        notes_add(
            scaling->arena, &sweep->assumptions, NOTE_ASSUMED, "training.global_batch",
            "Weak scaling: the global batch grows with the GPUs, at %g for each (%d on the scenario's own "
            "%d). A larger batch may need more tokens to reach the same quality.",
            (double)scaling->batch / gpus, scaling->batch, gpus);
        return true;
    }
    notes_add(scaling->arena, &sweep->assumptions, NOTE_ASSUMED, "training.global_batch",
              "Strong scaling: every count shares out the same global batch; --weak grows it with the GPUs.");
    return !GIVEN(training, accumulation) ||
           set(scaling, "training.global_batch", count_node(scaling->arena, scaling->batch), error);
}

static const char *batch_key(const Scaling *scaling) {
    return scaling->job->kind->batch_key ? scaling->job->kind->batch_key : "training.global_batch";
}

/* The GPUs that only act, which leave the learners whole replicas; 0 for none. */
static int actor_gpus(const Scaling *scaling, int gpus) {
    const Job *job = scaling->job;
    int replica = replica_gpus(&job->parallel);
    double learning = (double)gpus * job_training_gpus(job) / cluster_gpus(&job->cluster);
    double replicas = fmin(fmax(1, round(learning / replica)), floor((gpus - 1.0) / replica));
    return job->rl.actor_gpus > 0 && replicas > 0 ? gpus - (int)replicas * replica : 0;
}

static bool is_possible(const Scaling *scaling, int gpus, double batch, Error *error) {
    const ParallelSpec *parallel = &scaling->job->parallel;
    int size = scaling->node_gpus;
    if (gpus > size && gpus % size != 0) {
        return key_impossible(error, &(Origin){0}, "cluster.gpus",
                              "that many do not fill nodes of %d; use %d or %d", size, gpus / size * size,
                              (gpus / size + 1) * size);
    }
    if ((gpus - actor_gpus(scaling, gpus)) % replica_gpus(parallel) != 0) {
        return key_impossible(
            error, &(Origin){0}, "parallel",
            "the layout under parallel needs a multiple of %d GPUs (tensor × pipeline × context); "
            "--set parallel=auto lifts that",
            replica_gpus(parallel));
    }
    if (scaling->sweep->kind == SWEEP_WEAK_SCALING && batch != floor(batch)) {
        return key_impossible(error, &(Origin){0}, batch_key(scaling),
                              "its share of the batch is %g, which is no whole number; give a larger %s",
                              batch, batch_key(scaling));
    }
    return true;
}

static AxisValue count_value(const Scaling *scaling, const Strings *keys, int gpus) {
    Arena *arena = scaling->arena;
    const ParallelSpec *parallel = &scaling->job->parallel;
    double batch = (double)scaling->batch * gpus / cluster_gpus(&scaling->job->cluster);
    int in_node = gpus < scaling->node_gpus ? gpus : scaling->node_gpus;
    Error why;
    AxisValue value = {.label = arena_format(arena, "%d", gpus),
                       .phrase = arena_format(arena, "%d GPU%s", gpus, gpus == 1 ? "" : "s"),
                       .nodes = ARENA_NEW(arena, const Node *, keys->count),
                       .rank = gpus,
                       .impossible = is_possible(scaling, gpus, batch, &why)
                                         ? NULL
                                         : arena_copy(arena, &why, 1, sizeof why)};
    const Node **next = value.nodes;
    *next++ = count_node(arena, gpus); /* which drops the scenario's own count of nodes */
    *next++ = count_node(arena, in_node);
    for (int i = 0; i < scaling->load.count; i++) {
        const LoadKey *key = &scaling->load.items[i];
        double share = key->value * gpus / cluster_gpus(&scaling->job->cluster);
        *next++ = key->whole ? count_node(arena, ceil(share))
                             : tree_scalar(arena, units_format_exact(arena, share, UNIT_NONE), false);
    }
    if (scaling->sweep->kind == SWEEP_WEAK_SCALING && !scaling->job->kind->load_keys) {
        *next++ = count_node(arena, batch);
    }
    if (scaling->job->rl.actor_gpus > 0) {
        int actors = actor_gpus(scaling, gpus);
        *next++ = actors > 0 ? count_node(arena, actors) : tree_new(arena, NODE_NULL);
        gpus -= actors;
    }
    if (scaling->shard_group) { /* a group cannot be larger than all the ranks that there are to shard over */
        double ranks = fmax(1, floor((double)gpus / parallel->tensor / parallel->pipeline));
        *next = count_node(arena, fmin(scaling->shard_group, ranks));
    }
    return value;
}

static bool read_own(Arena *arena, const Node *document, Scenarios *scenarios, Error *error) {
    if (!scenario_read(arena, document, scenarios, error)) {
        return false;
    }
    return scenarios->count == 1 ||
           tree_error(error, tree_get(document, "clusters"), "clusters",
                      "scale takes one cluster; name it with --cluster, or use 'rigsim sweep --vary "
                      "cluster.gpus=8,16,32' for all of them");
}

bool sweep_of_gpus(Arena *arena, const Node *document, const char *counts, bool weak, int threads,
                   Sweep *sweep, Error *error) {
    *sweep = (Sweep){.kind = weak ? SWEEP_WEAK_SCALING : SWEEP_STRONG_SCALING,
                     .document = tree_set(arena, document, "sweep", NULL)};
    KeyList known = scenario_keys(arena);
    const Node *values = NULL;
    Axis typed;
    Scenarios own;
    if (!axis_split(arena, "--gpus", counts, &values, error) ||
        !axis_read(arena, &known, "cluster.gpus", values, &typed, error) ||
        !read_own(arena, document, &own, error)) {
        return false;
    }
    if (tree_stated(document, "sweep")) {
        notes_add(arena, &sweep->notes, NOTE_NO_EFFECT, "sweep", SWEEP_SECTION_NOTE);
    }
    double most_gpus = 0;
    for (int i = 0; i < typed.values.count; i++) {
        const Node *count = typed.values.items[i].nodes[0];
        if (!count->text || !units_parse(count->text, UNIT_NONE, &typed.values.items[i].rank, error)) {
            return tree_error(error, values, NULL, "expected counts of GPUs, such as 1,2,4,8 or 8..512:x2");
        }
        most_gpus = fmax(most_gpus, typed.values.items[i].rank);
    }
    Scaling scaling = {.arena = arena, .sweep = sweep, .job = &own.items[0].job};
    if (!settle_batch(&scaling, error) || !settle_plan(&scaling, error) ||
        !settle_node(&scaling, (int)most_gpus, error)) {
        return false;
    }
    Axis axis = {.place = values};
    ARRAY_PUSH(arena, &axis.keys, "cluster.gpus");
    ARRAY_PUSH(arena, &axis.keys, "cluster.gpus_per_node");
    for (int i = 0; i < scaling.load.count; i++) {
        ARRAY_PUSH(arena, &axis.keys, scaling.load.items[i].key);
    }
    const char *keys[] = {weak && !scaling.job->kind->load_keys ? batch_key(&scaling) : NULL,
                          scaling.job->rl.actor_gpus > 0 ? "rl.actor_gpus" : NULL,
                          scaling.shard_group ? "parallel.shard_group" : NULL};
    for (int k = 0; k < COUNT_OF(keys); k++) {
        if (keys[k]) {
            ARRAY_PUSH(arena, &axis.keys, keys[k]);
        }
    }
    for (int i = 0; i < typed.values.count; i++) {
        ARRAY_PUSH(arena, &axis.values, count_value(&scaling, &axis.keys, (int)typed.values.items[i].rank));
    }
    ARRAY_PUSH(arena, &sweep->grid, axis);
    return sweep_settle(arena, threads, sweep, error);
}
