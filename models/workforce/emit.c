#include "models/workforce/emit.h"

#include <math.h>

void emit_exchange(Arena *arena, Workforce *workforce, Block *block, Exchange exchange) {
    if (!transfer_is_needed(exchange.transfer.op, &exchange.groups)) {
        return;
    }
    Traffic traffic = {exchange.transfer, exchange.times > 0 ? exchange.times : 1,
                       exchange.stretch > 0 ? exchange.stretch : 1};
    Op op = workforce_transfer(arena, workforce, exchange.groups, exchange.lane, exchange.side, traffic);
    op.name = exchange.name ? exchange.name : op.name;
    op.stream = exchange.stream;
    op.account = exchange.account;
    op.wait_account = exchange.wait_account;
    op.phase = exchange.phase;
    op.payload = exchange.payload;
    op.launches = exchange.queued ? (int)ceil(traffic.times) : 0;
    op.issue_ps = clock_from_s(exchange.launch_s * traffic.times);
    op.variation = exchange.variation;
    block_op(arena, block, op);
}

void emit_kernel(Arena *arena, Block *block, Account account, Kernel kernel, KernelCost cost) {
    kernel.seconds = cost.seconds;
    kernel.memory_bound = cost.memory_bound;
    kernel.occupancy = cost.occupancy;
    kernel.flops = cost.flops;
    kernel.bytes = cost.bytes;
    block_kernel(arena, block, MAIN_STREAM, account, kernel);
}

void emit_host_work(Arena *arena, Block *block, double seconds) {
    block_op(arena, block, (Op){.code = OP_HOST, .issue_ps = clock_from_s(seconds)});
}

void emit_host_wait(Arena *arena, Block *block, StreamName awaited, Account account) {
    block_op(arena, block, (Op){.code = OP_SIGNAL, .stream = awaited, .index = SIGNAL_HANDOVER});
    block_op(arena, block, (Op){.code = OP_HOST_AWAIT, .index = SIGNAL_HANDOVER, .account = account});
}
