#include "sim/engine/program.h"

#include <assert.h>

static inline void push(Arena *arena, Block *block, Op op) {
    assert(op.account < ACCOUNT_LIMIT && op.wait_account < ACCOUNT_LIMIT);
    ARRAY_PUSH(arena, &block->ops, op);
    block->ops.items[block->ops.count - 1].allocate_bytes = block->unissued_bytes;
    block->unissued_bytes = 0;
    block->executed_ops++;
    if (op.stream >= block->streams) {
        block->streams = op.stream + 1;
    }
}

static bool ends_in_kernels(const Block *block, int stream, int account) {
    if (block->ops.count == 0) {
        return false;
    }
    const Op *last = &block->ops.items[block->ops.count - 1];
    return last->code == OP_KERNELS && last->stream == stream && last->account == account;
}

void block_kernel(Arena *arena, Block *block, int stream, int account, Kernel kernel) {
    if (!ends_in_kernels(block, stream, account)) {
        push(arena, block,
             (Op){.code = OP_KERNELS, .stream = stream, .account = account, .name = kernel.name});
    }
    Op *op = &block->ops.items[block->ops.count - 1];
    /* A task whose kernels are issued too slowly ends when a late start would have ended it. The launches of
     * one kernel are spread evenly, so the first or the last is the latest. */
    double work_ps = kernel.seconds * PS_PER_S;
    double parts = kernel.launches > 1 ? kernel.launches : 1;
    double before_ps = (double)op->issue_ps - op->work_ps;
    double first_ps = before_ps + kernel.issue_s * PS_PER_S / parts;
    double last_ps = before_ps + kernel.issue_s * PS_PER_S - work_ps * (parts - 1) / parts;
    double lead_ps = first_ps > last_ps ? first_ps : last_ps;
    op->lead_ps = clock_later(op->lead_ps, lead_ps > 0 ? clock_round(lead_ps) : 0);
    op->issue_ps = clock_add(op->issue_ps, clock_from_s(kernel.issue_s));
    op->launches += kernel.launches;
    op->work_ps += work_ps;
    op->memory_bound_ps += work_ps * kernel.memory_bound;
    op->occupied_ps += work_ps * kernel.occupancy;
    op->work_squares += work_ps * work_ps / parts;
    kernel.allocated_bytes = block->unissued_bytes;
    ARRAY_PUSH(arena, &op->kernels, kernel);
    block->flops += kernel.flops;
    block->arithmetic_s += kernel.seconds * (1 - kernel.memory_bound) * kernel.occupancy;
    block->memory_bound_s += kernel.seconds * kernel.memory_bound;
    block->account_s[account] += kernel.seconds;
    block->issue_s += kernel.issue_s;
}

void block_op(Arena *arena, Block *block, Op op) {
    assert(op.code != OP_KERNELS && op.code != OP_CALL && op.code != OP_STEP_END);
    assert(op.index < SIGNAL_LIMIT || op.code < OP_SIGNAL || op.code > OP_AWAIT);
    if (op.code == OP_FOLLOW && op.index >= block->streams) {
        block->streams = op.index + 1;
    }
    op.lead_ps = op.issue_ps;
    block->issue_s += clock_to_s(op.issue_ps);
    push(arena, block, op);
}

static inline void add_times(double *restrict sums, const double *restrict more, int count, double times) {
    for (int i = 0; i < count; i++) {
        sums[i] += times * more[i];
    }
}

static void add_use(MemoryUse *use, const MemoryUse *more, double times) {
    add_times(use->bytes, more->bytes, POOL_LIMIT, times);
    use->total_bytes += times * more->total_bytes;
}

void block_call(Arena *arena, Block *block, const Block *callee, Loop loop) {
    if (loop.times <= 0) {
        return;
    }
    push(arena, block, (Op){.code = OP_CALL, .callee = callee, .loop = loop});
    /* Memory moves by the same amount in each turn, so the peak is in the first or the last. */
    double turns_before_peak = callee->net.total_bytes > 0 ? loop.times - 1 : 0;
    if (block->net.total_bytes + turns_before_peak * callee->net.total_bytes + callee->peak.total_bytes >
        block->peak.total_bytes) {
        block->peak = block->net;
        if (turns_before_peak > 0) {
            add_use(&block->peak, &callee->net, turns_before_peak);
        }
        add_use(&block->peak, &callee->peak, 1);
    }
    add_use(&block->net, &callee->net, loop.times);
    block->executed_ops += loop.times * (callee->executed_ops + 1);
    block->flops += loop.times * callee->flops;
    block->arithmetic_s += loop.times * callee->arithmetic_s;
    block->memory_bound_s += loop.times * callee->memory_bound_s;
    block->issue_s += loop.times * callee->issue_s;
    add_times(block->account_s, callee->account_s, ACCOUNT_LIMIT, loop.times);
    block->streams = callee->streams > block->streams ? callee->streams : block->streams;
    block->depth = callee->depth >= block->depth ? callee->depth + 1 : block->depth;
}

void block_allocate(Block *block, int pool, double bytes) {
    assert(pool < POOL_LIMIT);
    block->net.bytes[pool] += bytes;
    block->net.total_bytes += bytes;
    block->unissued_bytes += bytes;
    if (block->net.total_bytes > block->peak.total_bytes) {
        block->peak = block->net;
    }
}
