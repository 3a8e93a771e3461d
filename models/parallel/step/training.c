#include "models/parallel/step/training.h"

#include <math.h>

#include "models/parallel/step/stage.h"
#include "models/workloads/samples.h"
#include "sim/engine/random.h"

/* What a large product reaches at the highest clock. */
#define BEST_SHARE_OF_DATASHEET 0.95
/* Memory must hold the largest of about this many micro-batches. It grows only slowly with their number. */
#define MICRO_BATCHES_IN_A_RUN 2000

typedef ARRAY(DeviceModel *) DeviceModels;

/* A GPU is held to its power limit on average, so it clocks higher the more of its time goes to memory-bound
 * kernels, which draw less. */
static double clock_for(const Device *device, const Network *network) {
    double total_s = 0, memory_s = 0;
    for (int i = 0, repeats = 0; i < network->layers.count; i += repeats) {
        repeats = network_repeats(network, i, network->layers.count);
        const Operators *lists[] = {&network->layers.items[i]->forward, &network->layers.items[i]->backward};
        for (int list = 0; list < COUNT_OF(lists); list++) {
            for (int k = 0; k < lists[list]->count; k++) {
                const KernelCost *cost = &lists[list]->items[k].cost;
                total_s += repeats * cost->seconds;
                memory_s += repeats * cost->seconds * cost->memory_bound;
            }
        }
    }
    const Efficiency *efficiency = &device->efficiency;
    double clock = 1 + (total_s > 0 ? efficiency->clock_headroom * memory_s / total_s : 0);
    return fmin(clock,
                fmax(1, BEST_SHARE_OF_DATASHEET / (efficiency->matmul_16bit * efficiency->sustained_clock)));
}

/* Weight gradients that are put off need the recomputed tensors to stay. */
static bool recomputes_for_later(const Job *job) {
    return job->training.recompute >= RECOMPUTE_PER_OP &&
           schedule_traits[pipeline_of(job).schedule].splits_backward;
}

static Network network_with(Arena *arena, const Job *job, const DeviceModel *model, Recompute recompute) {
    Job *other = arena_copy(arena, job, 1, sizeof *job);
    other->training.recompute = recompute;
    return workload_network(arena, other, model->device, model->shape);
}

/* `training.recompute_layers` for each stage, spread evenly so that any split into stages gets its share. */
static void recompute_some(const Job *job, Network *network, Network saving) {
    int ends = network->has_ends, layers = network->layers.count - 2 * ends;
    long chosen = (long)job->training.recompute_layers * job->parallel.pipeline;
    for (int i = 0; i < layers; i++) {
        if (i * chosen % layers >= chosen) {
            network->layers.items[ends + i] = saving.layers.items[ends + i];
        }
    }
}

/* The job's model with nothing to train and no adapters. */
static DeviceModel *reference_of(Arena *arena, const Job *job, const DeviceModel *trained) {
    Job *frozen = arena_copy(arena, job, 1, sizeof *job);
    frozen->training.finetune =
        job->training.finetune == FINETUNE_FULL ? FINETUNE_LORA : job->training.finetune;
    frozen->training.lora_rank = 0;
    DeviceModel *reference = ARENA_NEW(arena, DeviceModel, 1);
    *reference = (DeviceModel){trained->device, trained->shape, .clock = trained->clock,
                               .slowdown = trained->slowdown};
    reference->shape.backward = false;
    reference->network = workload_network(arena, frozen, trained->device, reference->shape);
    return reference;
}

DeviceModel device_model(Arena *arena, const Job *job, const Device *device, BatchShape shape) {
    const TrainingSpec *training = &job->training;
    DeviceModel model = {device, shape, .network = workload_network(arena, job, device, shape)};
    if (training->recompute == RECOMPUTE_FULL && training->recompute_layers > 0) {
        recompute_some(job, &model.network, network_with(arena, job, &model, RECOMPUTE_NONE));
    }
    if (recomputes_for_later(job)) {
        model.put_off = network_with(arena, job, &model, RECOMPUTE_SELECTIVE);
    }
    model.clock = model.network.keeps_clock ? 1 : clock_for(device, &model.network);
    model.slowdown = 1 + hypot(device->efficiency.speed_spread, model.network.speed_spread) *
                             random_expected_maximum((double)job_stage_ranks(job) * job->parallel.pipeline);
    if (training->objective == OBJECTIVE_DPO && shape.backward) {
        model.reference = reference_of(arena, job, &model);
    }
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

static void note_recomputation(const Stage *stage, Notes *notes) {
    const TrainingSpec *training = &stage->job->training;
    Pipeline pipeline = stage->pipeline;
    if (recomputes_for_later(stage->job) && pipeline.chunks == 1) {
        notes_add(stage->issuer.arena, notes, NOTE_WARNING, "training.recompute",
                  "Under the zero-bubble schedule, recomputing saves nothing on the last stage: the weight "
                  "gradients that it puts off hold the recomputed tensors.");
    }
    if (training->offloads_activations && GIVEN(training, offload_node) &&
        training->recompute < RECOMPUTE_PER_OP) {
        notes_add(
            stage->issuer.arena, notes, NOTE_NO_EFFECT, "training.offload",
            "training.offload: activations has no effect without checkpoints; set training.recompute: full.");
    }
}

/* The general stack reduces as torchtitan does, but its plans may be run with the Trainer too. */
static void note_deferring(const Stage *stage, const Role *role, Notes *notes) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    const bool *launchers = job->stack.requirements.launchers;
    if (!launchers[LAUNCHER_TRAINER] || !launchers[LAUNCHER_TORCHTITAN] || sharding->reduces_once ||
        sharding->replicas[WEIGHTS_DENSE].shards == 1 || stage->pipeline.micro_batches == 1) {
        return;
    }
    LayerRun all = all_layers(stage);
    double more_bytes = all.trained * job_element_bytes(job) - stored_gradient_bytes(stage, &all);
    double free_bytes = role->device->memory_bytes - role_peak(role).total_bytes - role->runtime_bytes;
    if (free_bytes > 0 && more_bytes > free_bytes) {
        notes_add(stage->issuer.arena, notes, NOTE_WARNING, "parallel.zero",
                  "Under Hugging Face's Trainer this plan fits only with sync_each_batch; software.stack: "
                  "transformers "
                  "plans for its defaults.");
    }
}

/* The micro-batch that sets the pace when lengths vary. Ranks that meet in every pass wait for the largest
 * each time; those that meet once a step even out over its micro-batches. */
static BatchShape pacing_batch(const Stage *stage) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    BatchShape mean = workload_micro_batch(job);
    if (job->training.lengths.deviation == 0) {
        return mean;
    }
    BatchShape largest = samples_largest_batch(job, job->parallel.data);
    bool in_step = (sharding->fetches_weights && sharding->replicas[WEIGHTS_DENSE].shards > 1 &&
                    !sharding->once_a_step) ||
                   !sharding->reduces_once || job->parallel.expert > 1;
    double share = in_step ? 1 : 1 / sqrt(stage->pipeline.micro_batches);
    mean.new_tokens += round(share * (largest.new_tokens - mean.new_tokens));
    mean.sample_tokens += share * (largest.sample_tokens - mean.sample_tokens);
    return mean;
}

/* The step that is timed has usual micro-batches, but memory must hold the longest of a run. That one comes
 * second, when gradients are held too. */
static void size_for_longest(Stage stage, DeviceModels *models, Role *role) {
    Arena *arena = stage.issuer.arena;
    BatchShape shapes[] = {stage.classes.shapes[0], samples_largest_batch(stage.job, MICRO_BATCHES_IN_A_RUN)};
    int *class_of = ARENA_NEW(arena, int, stage.pipeline.micro_batches);
    class_of[stage.pipeline.micro_batches > 1] = 1;
    stage.classes = (ShapeClasses){COUNT_OF(shapes), shapes, class_of};
    stage.issuer.workforce = ARENA_NEW(arena, Workforce, 1);
    stage.issuer.model = stage.models = models_on(&stage, models, role->device);
    Role fullest = stage_role(&stage);
    Block *step = arena_copy(arena, role->threads.items[0].step, 1, sizeof *step);
    step->peak = fullest.threads.items[0].step->peak;
    role->threads.items[0].step = step;
    role->host_bytes = fullest.host_bytes;
    role->checkpoint_bytes = fullest.checkpoint_bytes;
}

void training_build(Arena *arena, const Job *job, TrainingSetup setup, Workforce *workforce, Notes *notes) {
    Placement placement = placement_of(job, workforce->participants.count, setup.gpus);
    Stage stage = stage_of(arena, placement, NULL);
    stage.issuer.workforce = workforce;
    stage.sharding = sharding_of(&stage);
    BatchShape usual = pacing_batch(&stage);
    stage.classes = setup.classes.count > 0 ? setup.classes : (ShapeClasses){1, &usual, NULL};
    stage.feed = setup.feed;
    stage.closing_host_s = setup.closing_host_s;
    workforce->first_rank = placement.first;
    workforce->ranks = placement.ranks;
    workforce->network_stretch = job->stack.tuning.network_time;
    DeviceModels models = {0}, longest_models = {0};
    const Network *network = &models_on(&stage, &models, &job->cluster.gpu)->network;
    stage.boundaries = schedule_boundaries(arena, stage.pipeline, network, job->stack.tuning.balances_stages);
    note_empty_chunks(&stage, network, notes);
    note_recomputation(&stage, notes);
    ARRAY_RESERVE(arena, &workforce->participants, placement.ranks);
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
                if (setup.classes.count == 0 && job->training.lengths.deviation > 0) {
                    size_for_longest(stage, &longest_models, &built);
                }
                note_deferring(&stage, &built, notes);
                ARRAY_PUSH(arena, &workforce->roles, built);
            }
            ARRAY_PUSH(arena, &workforce->participants, (Participant){.role = role, .gpu = gpu});
        }
    }
}
