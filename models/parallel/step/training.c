#include "models/parallel/step/training.h"

#include <math.h>

#include "models/parallel/step/stage.h"
#include "sim/engine/random.h"

/* What a large product reaches at the highest clock. */
#define BEST_SHARE_OF_DATASHEET 0.95

typedef ARRAY(DeviceModel *) DeviceModels;

/* A GPU is held to its power limit on average, so it clocks higher the more of its time goes to memory-bound
 * kernels, which draw less. */
static double clock_for(const Device *device, const Network *network) {
    double total_s = 0, memory_s = 0;
    for (int i = 0; i < network->layers.count; i++) {
        const Operators *lists[] = {&network->layers.items[i]->forward, &network->layers.items[i]->backward};
        for (int list = 0; list < COUNT_OF(lists); list++) {
            for (int k = 0; k < lists[list]->count; k++) {
                total_s += lists[list]->items[k].cost.seconds;
                memory_s += lists[list]->items[k].cost.seconds * lists[list]->items[k].cost.memory_bound;
            }
        }
    }
    const Efficiency *efficiency = &device->efficiency;
    double clock = 1 + (total_s > 0 ? efficiency->clock_headroom * memory_s / total_s : 0);
    return fmin(clock,
                fmax(1, BEST_SHARE_OF_DATASHEET / (efficiency->matmul_16bit * efficiency->sustained_clock)));
}

DeviceModel device_model(Arena *arena, const Job *job, const Device *device, BatchShape shape) {
    DeviceModel model = {.device = device, .network = workload_network(arena, job, device, shape)};
    model.clock = model.network.keeps_clock ? 1 : clock_for(device, &model.network);
    model.slowdown = 1 + hypot(device->efficiency.speed_spread, model.network.speed_spread) *
                             random_expected_maximum((double)job_stage_ranks(job) * job->parallel.pipeline);
    return model;
}

/* One for each class of shapes. */
static DeviceModel *models_on(const Stage *stage, DeviceModels *models, const Device *device) {
    for (int i = 0; i < models->count; i++) {
        if (models->items[i]->device == device) {
            return models->items[i];
        }
    }
    Arena *arena = stage->issuer.arena;
    DeviceModel *added = ARENA_NEW(arena, DeviceModel, stage->classes.count);
    for (int i = 0; i < stage->classes.count; i++) {
        added[i] = device_model(arena, stage->job, device, stage->classes.shapes[i]);
    }
    ARRAY_PUSH(arena, models, added);
    return added;
}

static void note_empty_chunks(const Stage *stage, const Network *network, Notes *notes) {
    int layers = network->layers.count - 2 * network->has_ends;
    int slots = stage->pipeline.stages * stage->pipeline.chunks;
    if (slots > layers + 2 * network->has_ends) {
        notes_add(stage->issuer.arena, notes, NOTE_WARNING, "parallel.pipeline",
                  "The pipeline has %d places for %d layers, so some only pass data on.", slots, layers);
    }
}

void training_build(Arena *arena, const Job *job, TrainingSetup setup, Workforce *workforce, Notes *notes) {
    Placement placement = placement_of(job, workforce->participants.count, setup.gpus);
    Stage stage = stage_of(arena, placement, NULL);
    stage.issuer.workforce = workforce;
    BatchShape usual = workload_micro_batch(job);
    stage.classes = setup.classes.count > 0 ? setup.classes : (ShapeClasses){1, &usual, NULL};
    stage.feed = setup.feed;
    stage.closing_host_s = setup.closing_host_s;
    workforce->first_rank = placement.first;
    workforce->ranks = placement.ranks;
    workforce->network_stretch = job->stack.tuning.network_time;
    DeviceModels models = {0};
    const Network *network = &models_on(&stage, &models, &job->cluster.gpu)->network;
    stage.sharding = sharding_of(&stage);
    stage.boundaries = schedule_boundaries(arena, stage.pipeline, network, job->stack.tuning.balances_stages);
    note_empty_chunks(&stage, network, notes);
    for (stage.index = 0; stage.index < stage.pipeline.stages; stage.index++) {
        int first_role = workforce->roles.count;
        int first_rank = placement_rank(&placement, (RankPlace){.stage = stage.index});
        for (int rank = first_rank; rank < first_rank + placement.stage_ranks; rank++) {
            int gpu = placement_gpu(&placement, rank);
            const Device *device = cluster_device(&job->cluster, gpu);
            int role = first_role;
            while (role < workforce->roles.count && workforce->roles.items[role].device != device) {
                role++;
            }
            if (role == workforce->roles.count) {
                stage.issuer.model = stage.models = models_on(&stage, &models, device);
                Role built = stage_role(&stage);
                ARRAY_PUSH(arena, &workforce->roles, built);
            }
            ARRAY_PUSH(arena, &workforce->participants, (Participant){.role = role, .gpu = gpu});
        }
    }
}
