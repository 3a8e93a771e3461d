#include "models/parallel/step/schedule.h"

#include <math.h>

const ScheduleTraits schedule_traits[] = {
    [SCHEDULE_1F1B] = {0},
    [SCHEDULE_GPIPE] = {.forwards_first = true},
    [SCHEDULE_ZERO_BUBBLE] = {.splits_backward = true},
};

static int least(int a, int b) {
    return a < b ? a : b;
}

Pipeline pipeline_of(const Job *job) {
    const ParallelSpec *plan = &job->parallel;
    if (plan->pipeline == 1) {
        return (Pipeline){SCHEDULE_1F1B, 1, 1, job_micro_batches(job)};
    }
    return (Pipeline){plan->schedule, plan->pipeline, plan->chunks, job_micro_batches(job)};
}

bool pipeline_alternates(Pipeline pipeline) {
    ScheduleTraits traits = schedule_traits[pipeline.schedule];
    return pipeline.chunks == 1 && !traits.forwards_first && !traits.splits_backward;
}

bool pipeline_receives_early(const Job *job) {
    Pipeline pipeline = pipeline_of(job);
    return (job->stack.tuning.overlaps_interleaved_sends && pipeline.chunks > 1) ||
           schedule_traits[pipeline.schedule].splits_backward;
}

int pipeline_send_parts(const Job *job) {
    return job->stack.tuning.scatters_pipeline_sends && !job->parallel.sequence ? job->parallel.tensor : 1;
}

/* Micro-batches go through the chunks in rounds, one for each stage. The last round takes the remainder too,
 * since a short one would leave the first stage waiting for the last. */
static int last_round_size(Pipeline pipeline) {
    int count = pipeline.micro_batches;
    return count < pipeline.stages ? count : pipeline.stages + count % pipeline.stages;
}

static Action nth_action(Pipeline pipeline, Pass pass, int index) {
    int size = last_round_size(pipeline);
    int first = pipeline.micro_batches - size;
    if (index < first * pipeline.chunks) {
        size = pipeline.stages;
        first = index / (size * pipeline.chunks) * size;
    }
    int within = index - first * pipeline.chunks;
    int chunk = within / size;
    return (Action){pass, pass == PASS_FORWARD ? chunk : pipeline.chunks - 1 - chunk, first + within % size};
}

/* Forward passes before a stage starts to alternate (Narayanan et al. 2021, section 2.2). */
static int warmup_passes(Pipeline pipeline, int stage) {
    int later_stages = pipeline.stages - stage - 1;
    if (schedule_traits[pipeline.schedule].forwards_first) {
        return pipeline.micro_batches * pipeline.chunks;
    }
    return pipeline.chunks == 1 ? later_stages
                                : (pipeline.chunks - 1) * last_round_size(pipeline) + 2 * later_stages;
}

void schedule_stage(Arena *arena, Pipeline pipeline, int stage, Actions *actions) {
    int total = pipeline.micro_batches * pipeline.chunks;
    int warmup = least(warmup_passes(pipeline, stage), total);
    /* ZB-H1 (Qi et al. 2024): stage s keeps s weight passes in hand to fill the last bubble, which takes no
     * more memory than the first stage needs anyway. */
    int deferred = least(stage, total);
    actions->count = 0;
    for (int i = 0; i < total + warmup + deferred; i++) {
        int indices[PASS_COUNT] = {
            i, i - warmup, schedule_traits[pipeline.schedule].splits_backward ? i - warmup - deferred : -1};
        for (Pass pass = PASS_FORWARD; pass < PASS_COUNT; pass++) {
            if (indices[pass] >= 0 && indices[pass] < total) {
                ARRAY_PUSH(arena, actions, nth_action(pipeline, pass, indices[pass]));
            }
        }
    }
}

void schedule_opening(Pipeline pipeline, int stage, int *passes) {
    int count = least(warmup_passes(pipeline, stage) + 1, pipeline.micro_batches * pipeline.chunks);
    int last_size = last_round_size(pipeline);
    int rounds = least(count / pipeline.chunks, pipeline.micro_batches - last_size) / pipeline.stages;
    int size = rounds * pipeline.stages < pipeline.micro_batches - last_size ? pipeline.stages : last_size;
    int left = count - rounds * pipeline.stages * pipeline.chunks;
    for (int chunk = 0; chunk < pipeline.chunks; chunk++) {
        passes[chunk] += rounds * pipeline.stages + least(left, size);
        left -= least(left, size);
    }
}

/* The embedding and the head make the two ends heavy, so those are the first to go without an extra layer. */
static void spread_evenly(const Network *network, int slots, int *boundaries) {
    int ends = network->has_ends;
    int layers = network->layers.count - 2 * ends;
    int light = slots - layers % slots;
    boundaries[0] = ends;
    for (int slot = 0; slot < slots; slot++) {
        bool heavy = slot >= light / 2 && slot < slots - (light + 1) / 2;
        boundaries[slot + 1] = boundaries[slot] + layers / slots + heavy;
    }
}

/* Each slot takes the layers that come nearest to an equal share of what is left. */
static void spread_by_cost(Arena *arena, const Network *network, int slots, int *boundaries) {
    int count = network->layers.count;
    double *before_s = ARENA_NEW(arena, double, count + 1);
    for (int i = 0; i < count; i++) {
        before_s[i + 1] = before_s[i] + layer_seconds(network->layers.items[i]);
    }
    for (int slot = 0; slot + 1 < slots; slot++) {
        int start = boundaries[slot];
        double target_s = before_s[start] + (before_s[count] - before_s[start]) / (slots - slot);
        int end = least(start + 1, count - 1);
        while (end < count - (slots - slot - 1) &&
               fabs(before_s[end + 1] - target_s) <= fabs(before_s[end] - target_s)) {
            end++;
        }
        boundaries[slot + 1] = end;
    }
}

const int *schedule_boundaries(Arena *arena, Pipeline pipeline, const Network *network, bool by_cost) {
    int slots = pipeline.stages * pipeline.chunks;
    int *boundaries = ARENA_NEW(arena, int, slots + 1);
    if (by_cost || network->uneven) {
        spread_by_cost(arena, network, slots, boundaries);
    } else {
        spread_evenly(network, slots, boundaries);
    }
    boundaries[0] = 0;
    boundaries[slots] = network->layers.count;
    return boundaries;
}
