#include "tests/support/world.h"

static const int own_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};

World world_of_one_step(void) {
    return (World){.resources = 4, .devices = 4, .steps = 1, .host_account = FOR_HOST, .seed = 1};
}

Block *world_thread(Arena *arena, World *world, int device) {
    Block *step = ARENA_NEW(arena, Block, 1);
    ARRAY_PUSH(arena, &world->threads,
               (Thread){.step = step, .device = device, .channels = own_numbers, .counters = own_numbers});
    return step;
}

Flow *world_channel(Arena *arena, World *world, int members, int resource, double work_ms) {
    Flow *flow = ARENA_NEW(arena, Flow, 1);
    flow->work_ps = work_ms * MS * PS_PER_S;
    flow->demands = arena_copy(arena, &(Demand){resource, 1}, 1, sizeof(Demand));
    flow->demand_count = 1;
    ARRAY_PUSH(arena, &world->channels, (Channel){members, flow, 1});
    return flow;
}

Kernel plain_kernel(double ms) {
    return (Kernel){.name = "work", .launches = 1, .seconds = ms * MS, .occupancy = 1};
}

void add_work(Arena *arena, Block *block, int stream, double ms) {
    block_kernel(arena, block, stream, FOR_WORK, plain_kernel(ms));
}

void add_transfer(Arena *arena, Block *block, int stream, int channel) {
    block_op(arena, block,
             (Op){.code = OP_TRANSFER,
                  .stream = stream,
                  .index = channel,
                  .account = FOR_TRAFFIC,
                  .wait_account = FOR_WAITING,
                  .launches = 1,
                  .name = arena_format(arena, "transfer %d", channel)});
}

void add_control(Arena *arena, Block *block, OpCode code, int stream, int index) {
    block_op(arena, block,
             (Op){.code = code,
                  .stream = stream,
                  .index = index,
                  .amount = 1,
                  .account = FOR_TRAFFIC,
                  .wait_account = FOR_WAITING});
}

static void keep_span(void *context, const Span *span) {
    Recording *recording = context;
    assert_true(span->start_ps <= span->end_ps);
    ARRAY_PUSH(recording->arena, &recording->spans, *span);
}

Recording world_record(Arena *arena, const World *world) {
    Recording recording = {.arena = arena};
    Observer observer = {.context = &recording, .span = keep_span};
    Error error;
    assert_ok(engine_run(arena, world, &observer, &recording.outcome, &error), &error);
    const Picoseconds *ends_ps = recording.outcome.step_ends_ps;
    assert_near(accounts_total_s(&recording.outcome.critical_path),
                clock_to_s(ends_ps[world->steps] - ends_ps[0]), 1e-12);
    return recording;
}

Span recorded_task(const Recording *recording, int thread, int stream, int nth) {
    for (int i = 0; i < recording->spans.count; i++) {
        Span span = recording->spans.items[i];
        if (span.op && span.thread == thread && span.stream == stream && nth-- == 0) {
            return span;
        }
    }
    fail_msg("thread %d ran too few tasks on stream %d", thread, stream);
    return (Span){0};
}

double accounts_total_s(const Accounts *accounts) {
    double total_s = 0;
    for (int account = 0; account < ACCOUNT_LIMIT; account++) {
        total_s += accounts->seconds[account];
    }
    return total_s;
}
