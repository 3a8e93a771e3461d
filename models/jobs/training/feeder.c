#include "models/jobs/training/feeder.h"

#include "models/parallel/step/training.h"
#include "models/workforce/emit.h"
#include "models/workloads/workload.h"

/* The first step starts with empty queues, and the second may still be filling them. */
#define WARMUP_STEPS 2
#define DECODE_LAUNCHES 4

/* Counts of micro-batches. */
typedef struct {
    int filled, room;
} Queue;

typedef struct {
    Arena *arena;
    const Job *job;
    Workforce *workforce;
    SampleWork work;
    double samples; /* in a micro-batch */
    double share;   /* of them, that one rank reads and prepares for those that split the model with it */
    Groups readers; /* each alone */
    int lane;       /* the next free one */
    Queue last;     /* that the newest thread fills */
    ARRAY(Block *) threads;
    Strings thread_names;
} Feeder;

static void count(const Feeder *feeder, Block *block, OpCode code, int counter) {
    block_op(feeder->arena, block,
             (Op){.code = code,
                  .index = counter,
                  .amount = 1,
                  .account = ACCOUNT_INPUT,
                  .name = "input_queue",
                  .phase = PHASE_INPUT});
}

static void take_batch(const Feeder *feeder, Block *block, Queue queue) {
    count(feeder, block, OP_TAKE, queue.filled);
    count(feeder, block, OP_POST, queue.room);
}

static void transfer(Feeder *feeder, Block *block, const char *name, Transfer moved) {
    emit_exchange(feeder->arena, feeder->workforce, block,
                  (Exchange){name, feeder->readers, moved, feeder->lane++, ACCOUNT_INPUT, ACCOUNT_INPUT,
                             .phase = PHASE_INPUT});
}

static void copy_to_device(Feeder *feeder, Block *block) {
    transfer(feeder, block, "input_copy",
             (Transfer){.op = TRANSFER_TO_DEVICE, .amount = feeder->samples * feeder->work.copied_bytes});
    if (feeder->work.gpu_traffic_bytes > 0) {
        KernelCost cost =
            memory_cost(&feeder->job->cluster.gpu, feeder->samples * feeder->work.gpu_traffic_bytes);
        emit_kernel(feeder->arena, block, ACCOUNT_INPUT,
                    (Kernel){"input_decode", PHASE_INPUT, .launches = DECODE_LAUNCHES}, cost);
    }
}

/* A thread waits for room in its own queue and for a batch from the one before. Its work follows. */
static Block *open_thread(Feeder *feeder, const char *name, int depth) {
    Block *block = ARENA_NEW(feeder->arena, Block, 1);
    Queue own = {workforce_counter(feeder->arena, feeder->workforce, 0),
                 workforce_counter(feeder->arena, feeder->workforce, depth)};
    count(feeder, block, OP_TAKE, own.room);
    if (feeder->threads.count > 0) {
        take_batch(feeder, block, feeder->last);
    }
    feeder->last = own;
    ARRAY_PUSH(feeder->arena, &feeder->threads, block);
    ARRAY_PUSH(feeder->arena, &feeder->thread_names, name);
    return block;
}

static void close_thread(const Feeder *feeder, Block *block) {
    count(feeder, block, OP_POST, feeder->last.filled);
    /* Its host need not run ahead. */
    emit_host_wait(feeder->arena, block, STREAM_COMPUTE, ACCOUNT_INPUT);
}

static void add_threads(Feeder *feeder) {
    const Job *job = feeder->job;
    double prepared = feeder->samples * feeder->share;
    if (feeder->work.storage_bytes > 0) {
        Block *reader = open_thread(feeder, "input_read", 1);
        transfer(feeder, reader, "input_read",
                 (Transfer){.op = TRANSFER_STORAGE_READ, .amount = prepared * feeder->work.storage_bytes});
        close_thread(feeder, reader);
    }
    Block *workers = open_thread(feeder, "input_prepare", job->input.prefetch);
    if (feeder->work.core_s > 0) {
        transfer(feeder, workers, "input_prepare",
                 (Transfer){TRANSFER_CPU_WORK, prepared * feeder->work.core_s,
                            feeder->work.cores / feeder_node_readers(job)});
    }
    close_thread(feeder, workers);
    if (job->input.loader.overlaps_copy) {
        Block *copier = open_thread(feeder, "input_copy", 1);
        copy_to_device(feeder, copier);
        close_thread(feeder, copier);
    }
}

static void join_role(const Feeder *feeder, Role *role) {
    const InputSpec *input = &feeder->job->input;
    for (int i = 0; i < feeder->threads.count; i++) {
        Block *step = ARENA_NEW(feeder->arena, Block, 1);
        block_call(feeder->arena, step, feeder->threads.items[i],
                   (Loop){job_micro_batches(feeder->job), NO_LABEL, 0, 0, 1});
        ARRAY_PUSH(feeder->arena, &role->threads,
                   (RoleThread){step, .background = true, .runs_ahead = true,
                                .name = feeder->thread_names.items[i]});
    }
    double batch_bytes = feeder->samples * feeder->work.copied_bytes;
    double device_bytes =
        input->loader.overlaps_copy * batch_bytes + feeder->samples * feeder->work.gpu_memory_bytes;
    role_hold(role, POOL_BUFFERS, device_bytes);
    role->host_bytes += (input->prefetch + 1) * batch_bytes;
}

void feeder_build(Arena *arena, const Job *job, Workforce *workforce, Notes *notes) {
    if (job->input.loader.synthetic) {
        training_build(arena, job, (TrainingSetup){0}, workforce, notes);
        return;
    }
    Placement placement = placement_of(job, 0, NULL);
    Feeder feeder = {
        .arena = arena,
        .job = job,
        .workforce = workforce,
        .work =
            input_sample_work(&job->input, &job->cluster.host, workload_figures(job).input_bytes_per_sample),
        .samples = job->training.micro_batch,
        .share = 1.0 / (job->parallel.tensor * job->parallel.context),
        .readers = placement_first_stage(&placement, AMONG_NONE),
        .lane = STREAM_COUNT,
    };
    add_threads(&feeder);
    Block *feed = ARENA_NEW(arena, Block, 1);
    take_batch(&feeder, feed, feeder.last);
    if (!job->input.loader.overlaps_copy) {
        copy_to_device(&feeder, feed);
    }
    training_build(arena, job, (TrainingSetup){.feed = feed}, workforce, notes);
    bool *joined = ARENA_NEW(arena, bool, workforce->roles.count);
    for (int rank = 0; rank < feeder.readers.count; rank++) {
        int role = workforce->participants.items[rank].role;
        if (!joined[role]) {
            join_role(&feeder, &workforce->roles.items[role]);
        }
        joined[role] = true;
    }
    workforce->warmup_steps = workforce->warmup_steps > WARMUP_STEPS ? workforce->warmup_steps : WARMUP_STEPS;
}
