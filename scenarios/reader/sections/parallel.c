#include "scenarios/reader/sections/section.h"
#include "sim/base/names.h"

static bool read_parallel(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    ParallelSpec *parallel = &scenario->job.parallel;
    if (node && node->kind == NODE_SCALAR && !names_equal(node->text, "auto")) {
        return tree_error(error, node, "parallel",
                          "expected auto, or a mapping such as {tensor: 2, zero: 1}, not '%.60s'",
                          node->text);
    }
    /* Without bounds a search is slow, so such a job is data-parallel unless it is told otherwise. */
    const JobKind *kind = scenario->job.kind;
    bool is_auto = node && (node->kind == NODE_SCALAR || node->kind == NODE_NULL);
    bool states_no_plan = !node || (tree_get(node, "headroom") && node->children.count == 1);
    parallel->search = states_no_plan ? kind->has_bounds || kind->searches_by_default : is_auto;
    parallel->origin.node = node;
    return keys_read(arena, &parallel_keys, is_auto ? NULL : node, "parallel", parallel, error);
}

static bool resolve_parallel(Arena *arena, Scenario *scenario, Error *error) {
    (void)arena;
    (void)error;
    ParallelSpec *parallel = &scenario->job.parallel;
    DEFAULT_TO(parallel, tensor, 1);
    DEFAULT_TO(parallel, pipeline, 1);
    DEFAULT_TO(parallel, context, 1);
    DEFAULT_TO(parallel, expert, 1);
    DEFAULT_TO(parallel, chunks, 1);
    DEFAULT_TO(parallel, headroom, -1);
    int left = job_training_gpus(&scenario->job) / parallel->tensor / parallel->pipeline / parallel->context;
    DEFAULT_TO(parallel, data, left > 0 ? left : 1);
    return true;
}

/* While the plan is open, every key written would be pinned. */
static const Node *write_parallel(Arena *arena, const Scenario *scenario) {
    const ParallelSpec *parallel = &scenario->job.parallel;
    const Node *map = keys_write(arena, &parallel_keys, parallel);
    for (int i = 0; parallel->search && i < parallel_keys.count; i++) {
        const Key *key = &parallel_keys.keys[i];
        if (key->offset != offsetof(ParallelSpec, search) && !origin_given(&parallel->origin, key->offset)) {
            map = tree_set(arena, map, key->name, NULL);
        }
    }
    return map;
}

const Section parallel_section = {
    "parallel",
    "How the job is split over the GPUs; by default auto, the fastest plan that fits.",
    &parallel_keys,
    offsetof(Scenario, job.parallel),
    .per_entry = true,
    .read = read_parallel,
    .resolve = resolve_parallel,
    .write = write_parallel};
