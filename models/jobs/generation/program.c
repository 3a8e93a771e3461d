#include "models/jobs/generation/program.h"

#include <math.h>

#define SHORTEST_S 1e-9 /* less is rounding */

void generation_pause(Arena *arena, Workforce *workforce, Block *block, Account account, double seconds) {
    if (seconds < SHORTEST_S) {
        return;
    }
    if (workforce->counters.count == 0) {
        workforce_counter(arena, workforce, 0);
    }
    /* The main stream waits for a count that the host posts, when its time is up, through another stream. */
    emit_host_wait(arena, block, STREAM_COMPUTE, ACCOUNT_HOST);
    block_op(arena, block, (Op){.code = OP_TAKE, .amount = 1, .account = account, .name = "pause"});
    emit_host_work(arena, block, seconds);
    block_op(arena, block, (Op){.code = OP_POST, .stream = STREAM_HOST_COPY, .amount = 1, .name = "pause"});
}

static void add_kernels(Arena *arena, Block *block, const EngineWork *work) {
    static const char *const names[PURPOSE_COUNT][KERNELS_KINDS] = {
        {"prompts.products", "prompts.attention", "prompts.other"},
        {"decoding.products", "decoding.attention", "decoding.other"}};
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        for (KernelsKind kind = 0; kind < KERNELS_KINDS; kind++) {
            const KernelTotal *total = &work->kernels[purpose][kind];
            if (total->seconds >= SHORTEST_S) {
                emit_kernel(arena, block, purpose == FOR_PROMPTS ? ACCOUNT_PROMPTS : ACCOUNT_DECODING,
                            (Kernel){names[purpose][kind], PHASE_ROLLOUT, .launches = 1},
                            (KernelCost){total->seconds, total->flops, total->bytes,
                                         total->memory_s / total->seconds, 1});
            }
        }
    }
}

const Block *generation_program(Arena *arena, Workforce *workforce, int first, const Generator *generator,
                                const GeneratorRun *run, double scale) {
    static const Account accounts[REPLICA_AXES] = {[REPLICA_TENSOR] = ACCOUNT_TENSOR,
                                                   [REPLICA_EXPERTS] = ACCOUNT_EXPERT,
                                                   [REPLICA_STAGES] = ACCOUNT_PIPELINE};
    Block *block = ARENA_NEW(arena, Block, 1);
    for (int i = 0; i < run->stretch_count; i++) {
        EngineWork work = {0};
        engine_work_add(&work, &run->stretches[i], scale);
        generation_pause(arena, workforce, block, ACCOUNT_REQUEST_WAIT, work.idle_s);
        generation_pause(arena, workforce, block, ACCOUNT_HOST, work.host_s);
        add_kernels(arena, block, &work);
        for (ReplicaAxis axis = 0; axis < REPLICA_AXES; axis++) {
            TrafficTotal traffic = work.traffic[axis];
            if (traffic.count > 0) {
                emit_exchange(arena, workforce, block,
                              (Exchange){.groups = replica_groups(generator->replica.layout, first, axis),
                                         .transfer = {.op = replica_transfers[axis],
                                                      .amount = traffic.bytes / traffic.count},
                                         .account = accounts[axis],
                                         .wait_account = accounts[axis],
                                         .phase = PHASE_ROLLOUT,
                                         .times = traffic.count,
                                         .stretch = pass_traffic_stretch(generator->costs, axis, traffic,
                                                                         workforce->network_stretch)});
            }
        }
        generation_pause(arena, workforce, block, ACCOUNT_BUBBLE, work.bubble_s);
    }
    emit_host_wait(arena, block, STREAM_COMPUTE, ACCOUNT_HOST);
    return block;
}

void generation_allocate(Block *block, const ReplicaMemory *memory, double sign) {
    block_allocate(block, POOL_WEIGHTS, sign * memory->weight_bytes);
    block_allocate(block, POOL_ACTIVATIONS, sign * memory->activation_bytes);
    block_allocate(block, POOL_LOGITS, sign * memory->logit_bytes);
    block_allocate(block, POOL_CACHE, sign * memory->cache_bytes);
}

MemoryReport generation_overflow(const ReplicaMemory *memory, const MemoryReport *report) {
    double allocated_bytes = replica_held_bytes(memory) + memory->untouched_bytes;
    return (MemoryReport){
        .host_fits = report->host_fits,
        .device_label = report->device_label,
        .parts_bytes = {[POOL_WEIGHTS] = memory->weight_bytes,
                        [POOL_ACTIVATIONS] = memory->activation_bytes,
                        [POOL_LOGITS] = memory->logit_bytes,
                        [POOL_BUFFERS] = memory->untouched_bytes,
                        [POOL_CACHE] = memory->cache_bytes},
        .allocated_bytes = allocated_bytes,
        .runtime_bytes = memory->runtime_bytes,
        .total_bytes = allocated_bytes + memory->runtime_bytes,
        .needed_bytes = allocated_bytes + memory->runtime_bytes,
        .capacity_bytes = report->capacity_bytes,
        .host_bytes = report->host_bytes,
        .host_capacity_bytes = report->host_capacity_bytes,
    };
}
