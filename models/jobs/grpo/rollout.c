/* The generation of a step's responses, and the choice of the generator's layout. */
#include <math.h>

#include "models/jobs/grpo/loop.h"
#include "models/parallel/placement.h"

static bool generate(Arena *arena, const Job *job, int tensor, GrpoLoop *loop, Notes *notes, Error *error) {
    int all = cluster_gpus(&job->cluster), count = grpo_shares_gpus(job) ? all : job->rl.actor_gpus;
    int heads = job->model.transformer.heads;
    const InferenceEngine *engine = job->inference.engine;
    if (count % tensor || heads % tensor || (tensor > 1 && !engine->splits_tensors)) {
        return key_impossible(
            error, &job->inference.origin, "tensor",
            "replicas of %d GPUs must divide the %d that generate and the model's %d heads, under an "
            "engine that splits tensors; use fewer, or leave the key out",
            tensor, count, heads);
    }
    Placement placement = placement_of(job, 0, NULL);
    int *gpus = ARENA_NEW(arena, int, count);
    for (int rank = 0; rank < count; rank++) {
        gpus[rank] = placement_gpu(&placement, all - count + rank);
    }
    /* With a longer queue, later batches fill the room that one batch's long tail leaves. */
    loop->batches = job->rl.queue > 1 ? job->rl.queue : 1;
    Load load = {grpo_responses(job) * loop->batches, .group = job->rl.samples_per_prompt};
    PassExtras extras = {engine->rl.request_s,
                         job->training.finetune == FINETUNE_FULL ? 0 : engine->rl.adapter_launches};
    if (!generator_new(arena, job, (ReplicaLayout){count / tensor, tensor, 1, 1}, gpus, load, extras,
                       &loop->generator, notes, error)) {
        return false;
    }
    loop->run = generator_run(arena, loop->generator, load, true);
    return true;
}

bool grpo_generate(Arena *arena, Job *job, GrpoLoop *loop, Notes *notes, Error *error) {
    int *chosen = &job->inference.tensor;
    bool open = *chosen == 0;
    double best_s = INFINITY;
    *chosen = open ? 1 : *chosen;
    for (int tensor = 1; open; tensor *= 2) {
        GrpoLoop tried = {0};
        if (!generate(arena, job, tensor, &tried, &(Notes){0}, error)) {
            if (error->kind != ERROR_IMPOSSIBLE) {
                return false;
            }
            break;
        }
        /* Until one fits, the widest is the nearest to fitting. */
        double seconds = tried.generator->memory.fits ? tried.run.outcome.end_s : INFINITY;
        open = seconds < best_s || isinf(best_s);
        *chosen = open ? tensor : *chosen;
        best_s = seconds;
    }
    return generate(arena, job, *chosen, loop, notes, error);
}
